package io.fjm2.norm.wire;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The payload of one NORM_DATA message, pooled. In a stream, it opens with the stream header. */
public final class NormDataMessage {
  public static final int SOURCE = -1;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** Its length is a multiple of 8, so that FEC can work in whole words. */
  public final byte[] payload;

  public int length;

  /** Which parity segment of its block this is, or {@link #SOURCE}. */
  public int parityIndex = SOURCE;

  NormDataMessage(int capacity) {
    payload = new byte[(capacity + 7) & ~7];
  }

  /** Writes the stream header; {@code messageStart} is an index plus one, or 0 for none. */
  public void putStreamHeader(int messageStart, int offset) {
    long dataLength = (long) length - Norm.STREAM_HEADER_BYTES;
    LONG.set(
        payload, 0, dataLength << 48 | (long) messageStart << 32 | Integer.toUnsignedLong(offset));
  }

  public int streamDataLength() {
    return (int) ((long) LONG.get(payload, 0) >>> 48);
  }

  public int streamMessageStart() {
    return (int) ((long) LONG.get(payload, 0) >>> 32) & 0xFFFF;
  }

  /** Zeroes the payload from its end up to {@code size}, as FEC assumes (RFC 5740, 4.2.1). */
  public byte[] padded(int size) {
    Arrays.fill(payload, Math.min(length, size), size, (byte) 0);
    return payload;
  }
}
