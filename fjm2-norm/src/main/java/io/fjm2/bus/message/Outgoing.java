package io.fjm2.bus.message;

import org.jspecify.annotations.Nullable;

/**
 * A message to send. The bus copies what it needs before a send returns, so one instance and its
 * arrays can serve for every send of a thread.
 */
public final class Outgoing {
  private static final byte[] EMPTY = {};

  /** Reuse the same instance while nothing changes: the bus compares by identity first. */
  public Style style = Style.PLAIN;

  /** Unique within the sending node. One more than the previous message's costs no bytes. */
  public long id;

  /** Milliseconds since the epoch. */
  public long timestamp;

  /** What filters look at: headers and properties. */
  public byte[] head = EMPTY;

  public int headLength;
  public byte[] body = EMPTY;
  public int bodyOffset;
  public int bodyLength;

  /** Shown to filters of the same node, so that they can tell a connection's own messages. */
  public @Nullable Object localSender;

  /** Returns the bytes of head and body together. */
  public long size() {
    return (long) headLength + bodyLength;
  }

  /** Returns head and body in one new array. */
  public byte[] copyPayload() {
    byte[] payload = new byte[headLength + bodyLength];
    System.arraycopy(head, 0, payload, 0, headLength);
    System.arraycopy(body, bodyOffset, payload, headLength, bodyLength);
    return payload;
  }
}
