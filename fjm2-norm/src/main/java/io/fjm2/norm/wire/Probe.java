package io.fjm2.norm.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A question that every transport answers, so that a doctor can test the paths to ordinary nodes.
 *
 * @param answer whether this is the answer, which repeats the question's next four fields
 * @param askedByGroup whether the question went to the group
 * @param answerByGroup whether the answer goes to the group
 * @param asker a random number, by which a doctor knows its own
 * @param size the length of the question, which is padded to it
 * @param limit the longest datagram that the sender of this one would send
 */
public record Probe(
    boolean answer, boolean askedByGroup, boolean answerByGroup, long asker, int size, int limit) {
  public static final int MIN_BYTES = 14;

  /** The first byte of what one doctor sends, never sealed, to be found by another. */
  public static final byte BEACON = (byte) 0xB1;

  private static final byte KIND = (byte) 0xB0;

  /** Returns the probe in a buffer's remaining bytes, without moving it; null if there is none. */
  public static @Nullable Probe read(ByteBuffer datagram) {
    int at = datagram.position();
    if (datagram.remaining() < MIN_BYTES || datagram.get(at) != KIND) {
      return null;
    }
    int flags = datagram.get(at + 1);
    return new Probe(
        (flags & 1) != 0,
        (flags & 2) != 0,
        (flags & 4) != 0,
        datagram.getLong(at + 2),
        datagram.getChar(at + 10),
        datagram.getChar(at + 12));
  }

  public static boolean isBeacon(ByteBuffer datagram) {
    return datagram.hasRemaining() && datagram.get(datagram.position()) == BEACON;
  }

  /** Returns the probe as a datagram of this length, at least {@link #MIN_BYTES}. */
  public ByteBuffer toDatagram(int length) {
    return ByteBuffer.allocate(length)
        .put(KIND)
        .put((byte) ((answer ? 1 : 0) | (askedByGroup ? 2 : 0) | (answerByGroup ? 4 : 0)))
        .putLong(asker)
        .putChar((char) size)
        .putChar((char) limit)
        .clear();
  }
}
