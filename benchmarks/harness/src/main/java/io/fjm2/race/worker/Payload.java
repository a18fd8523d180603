package io.fjm2.race.worker;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;

/**
 * The bodies of the messages: a publisher's number, a sequence number, optionally a time, and then
 * random letters that depend on both numbers. Without the time all of it is ASCII, so that it can
 * be sent as text.
 */
final class Payload {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int DIGIT_BITS = 6;
  private static final int DIGIT_MASK = (1 << DIGIT_BITS) - 1;
  private static final int VARIANTS = 256;

  private final int size;
  private final int headerSize;
  private final byte[] letters;

  Payload(int size, boolean timed) {
    this.size = size;
    headerSize = timed ? 2 * Long.BYTES : Long.BYTES;
    letters = new byte[size + VARIANTS];
    Random random = new Random(size);
    for (int i = 0; i < letters.length; i++) {
      letters[i] = (byte) ('a' + random.nextInt(26));
    }
  }

  int size() {
    return size;
  }

  boolean isTimed() {
    return headerSize > Long.BYTES;
  }

  void write(byte[] body, int publisher, long sequence) {
    LONGS.set(body, 0, header(publisher, sequence));
    System.arraycopy(letters, variant(publisher, sequence), body, headerSize, size - headerSize);
  }

  /** Compares every byte but the time's. */
  boolean matches(byte[] body, int offset, int publisher, long sequence) {
    int from = variant(publisher, sequence);
    return (long) LONGS.get(body, offset) == header(publisher, sequence)
        && Arrays.equals(
            body, offset + headerSize, offset + size, letters, from, from + size - headerSize);
  }

  static void writeTime(byte[] body, long timeNs) {
    LONGS.set(body, Long.BYTES, timeNs);
  }

  static long timeNs(byte[] body, int offset) {
    return (long) LONGS.get(body, offset + Long.BYTES);
  }

  static int publisher(byte[] body, int offset) {
    return body[offset] & DIGIT_MASK;
  }

  static long sequence(byte[] body, int offset) {
    long sequence = 0;
    for (int i = Long.BYTES - 1; i > 0; i--) {
      sequence = (sequence << DIGIT_BITS) | (body[offset + i] & DIGIT_MASK);
    }
    return sequence;
  }

  private static int variant(int publisher, long sequence) {
    return (int) (sequence + 37L * publisher) & (VARIANTS - 1);
  }

  /** Spreads 48 bits over eight characters, six bits to each. */
  private static long header(int publisher, long sequence) {
    long bits = (sequence << DIGIT_BITS) | publisher;
    bits = (bits & 0xFFFFFFL) | ((bits & 0xFFFFFF000000L) << 8);
    bits = (bits & 0x00000FFF00000FFFL) | ((bits & 0x00FFF00000FFF000L) << 4);
    bits = (bits & 0x003F003F003F003FL) | ((bits & 0x0FC00FC00FC00FC0L) << 2);
    return bits | 0x4040404040404040L;
  }
}
