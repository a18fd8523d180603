package io.fjm2.bus.message;

/**
 * The fields that seldom differ from one message to the next, and so travel only when they change.
 *
 * @param priority 0 (lowest) to 9
 * @param persistent carried for the user; the bus does not act on it
 * @param kind 0 to 127, carried for the user, who marks the type of the body with it
 * @param timeToLiveMs counted from the timestamp; 0 for no expiry
 * @param delayMs how long after the timestamp the message may be delivered
 */
public record Style(int priority, boolean persistent, int kind, long timeToLiveMs, long delayMs) {
  public static final int MAX_PRIORITY = 9;
  public static final Style PLAIN = new Style(4, false, 0, 0, 0);

  public Style {
    if (priority < 0
        || priority > MAX_PRIORITY
        || kind < 0
        || kind > 127
        || timeToLiveMs < 0
        || delayMs < 0) {
      throw new IllegalArgumentException("A priority, kind, time to live or delay is out of range");
    }
  }

  /** Returns when a message with this timestamp expires, or 0 if never. */
  public long expiration(long timestamp) {
    return timeToLiveMs == 0 ? 0 : later(timestamp, timeToLiveMs);
  }

  /** Returns the earliest time at which a message with this timestamp may be delivered. */
  public long deliveryTime(long timestamp) {
    return later(timestamp, delayMs);
  }

  private static long later(long timestamp, long ms) {
    long sum = timestamp + ms;
    return sum < timestamp ? Long.MAX_VALUE : sum;
  }
}
