package io.fjm2.bus.message;

import org.jspecify.annotations.Nullable;

/**
 * A received message, shared by all the consumers of a node: nobody may change its payload.
 *
 * @param origin the publishing node; with {@code id}, it identifies the message
 * @param topic where it was sent, never a pattern
 * @param style its priority, kind and times
 * @param id unique within the origin
 * @param timestamp milliseconds since the epoch, by the origin's clock
 * @param payload the head, then the body
 * @param headLength where the body starts
 * @param localSender {@link Outgoing#localSender}, or null if it came from another node
 * @param redeliveries how often this consumer has been given it before
 */
@SuppressWarnings("ArrayRecordComponent") // copying the payload would cost the speed
public record Envelope(
    Origin origin,
    String topic,
    Style style,
    long id,
    long timestamp,
    byte[] payload,
    int headLength,
    @Nullable Object localSender,
    int redeliveries) {

  /** Roughly what a message costs in objects, beside its payload. */
  private static final long OVERHEAD_BYTES = 80;

  /** Returns what it counts towards a limit on memory. */
  public long footprint() {
    return OVERHEAD_BYTES + payload.length;
  }

  /** Returns the same message, counted as delivered once more. */
  public Envelope redelivered() {
    return new Envelope(
        origin, topic, style, id, timestamp, payload, headLength, localSender, redeliveries + 1);
  }

  /** Returns when it expires, or 0 if never. */
  public long expiration() {
    return style.expiration(timestamp);
  }

  public boolean hasExpired(long nowMs) {
    return style.timeToLiveMs() != 0 && expiration() <= nowMs;
  }

  public long deliveryTime() {
    return style.deliveryTime(timestamp);
  }
}
