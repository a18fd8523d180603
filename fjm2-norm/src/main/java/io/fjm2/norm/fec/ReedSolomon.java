package io.fjm2.norm.fec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A systematic code over GF(2^8), with NRL's evaluation points rather than those of RFC 5510.
 *
 * <p>Symbol n of a block is the value, at point n, of one polynomial of degree below K. So making
 * parity and rebuilding lost data are one operation: interpolate through any K known symbols. For
 * one thread at a time.
 */
public final class ReedSolomon {
  /** The most symbols, source and parity together, in a block. */
  public static final int MAX_SYMBOLS = 255;

  private static final int POLYNOMIAL = 0x11D;
  private static final int ORDER = 255;
  private static final int[] EXP = new int[ORDER];
  private static final int[] LOG = new int[ORDER + 1];
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  static {
    int power = 1;
    for (int i = 0; i < ORDER; i++) {
      EXP[i] = power;
      LOG[power] = i;
      power = power < 0x80 ? power << 1 : (power << 1) ^ POLYNOMIAL;
    }
  }

  private final int[] points = new int[MAX_SYMBOLS];
  private final byte[][] symbols = new byte[MAX_SYMBOLS][];
  private final int[] logDenominators = new int[MAX_SYMBOLS];
  private final int[] weights = new int[MAX_SYMBOLS];
  private final byte[][] terms = new byte[MAX_SYMBOLS][];
  private int blockLength;
  private int known;
  private int blank;
  private boolean prepared;

  /**
   * Starts on a block of {@code length} source symbols in a code of {@code maxLength}. The absent
   * ones count as zero. Exactly {@code length} calls of {@link #know} must follow.
   */
  public void begin(int length, int maxLength) {
    blockLength = length;
    blank = maxLength - length;
    known = 0;
    prepared = false;
    for (int i = length; i < maxLength; i++) {
      points[i] = point(i);
    }
  }

  /** Supplies a symbol. Parity ids follow the block's source ids, as on the wire. */
  public void know(int symbolId, byte[] symbol) {
    points[known] = pointOf(symbolId);
    symbols[known++] = symbol;
  }

  /**
   * Computes a symbol that was not supplied.
   *
   * @param size a multiple of 8, which every array must hold
   */
  public void compute(int symbolId, byte[] out, int size) {
    int count = known + blank;
    if (!prepared) {
      prepare(count);
    }
    int target = pointOf(symbolId);
    int logNumerator = 0;
    for (int m = 0; m < count; m++) {
      logNumerator += LOG[target ^ points[m]];
    }
    for (int i = 0; i < known; i++) {
      weights[i] =
          EXP[Math.floorMod(logNumerator - LOG[target ^ points[i]] - logDenominators[i], ORDER)];
    }
    combine(out, size);
  }

  private void prepare(int count) {
    for (int i = 0; i < known; i++) {
      int sum = 0;
      for (int m = 0; m < count; m++) {
        sum += LOG[points[i] ^ points[m]]; // LOG[0] is 0, so m == i adds nothing
      }
      logDenominators[i] = sum;
    }
    prepared = true;
  }

  /** Horner's rule over the bits of the weights: nothing but word-wide XOR and doubling. */
  private void combine(byte[] out, int size) {
    Arrays.fill(out, 0, size, (byte) 0);
    for (int bit = 7; bit >= 0; bit--) {
      int count = 0;
      for (int i = 0; i < known; i++) {
        terms[count] = symbols[i];
        count += weights[i] >>> bit & 1;
      }
      int next = 0;
      for (; next + 4 <= count; next += 4) {
        add(out, terms[next], terms[next + 1], terms[next + 2], terms[next + 3], size);
      }
      for (; next < count; next++) {
        add(out, terms[next], size);
      }
      if (bit > 0) {
        doubleAll(out, size);
      }
    }
  }

  private static void add(byte[] out, byte[] a, byte[] b, byte[] c, byte[] d, int size) {
    for (int i = 0; i < size; i += Long.BYTES) {
      WORD.set(out, i, word(out, i) ^ word(a, i) ^ word(b, i) ^ word(c, i) ^ word(d, i));
    }
  }

  private static void add(byte[] out, byte[] a, int size) {
    for (int i = 0; i < size; i += Long.BYTES) {
      WORD.set(out, i, word(out, i) ^ word(a, i));
    }
  }

  private static void doubleAll(byte[] out, int size) {
    for (int i = 0; i < size; i += Long.BYTES) {
      long value = word(out, i);
      long high = value & HIGH_BITS;
      WORD.set(out, i, ((value ^ high) << 1) ^ ((high >>> 7) * (POLYNOMIAL & 0xFF)));
    }
  }

  private static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  private int pointOf(int symbolId) {
    return point(symbolId < blockLength ? symbolId : symbolId + blank);
  }

  private static int point(int row) {
    return row == 0 ? 0 : EXP[row - 1];
  }
}
