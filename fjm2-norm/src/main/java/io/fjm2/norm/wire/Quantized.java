package io.fjm2.norm.wire;

import java.util.Arrays;

/** The compressed forms of round-trip time, group size and rate. */
public final class Quantized {
  private static final long[] RTT_NS = new long[256];

  static {
    // RFC 5401, section 3.7.4
    for (int code = 0; code < RTT_NS.length; code++) {
      RTT_NS[code] =
          code <= 31 ? (code + 1) * 1_000L : (long) (1e12 / Math.exp((255 - code) / 13.0));
    }
  }

  private Quantized() {}

  /** Returns the lowest code that stands for at least this time. */
  static int rttCode(long rttNs) {
    int index = Arrays.binarySearch(RTT_NS, rttNs);
    return Math.min(255, index >= 0 ? index : -index - 1);
  }

  public static long rttNs(int code) {
    return RTT_NS[code];
  }

  /** Returns the lowest code that stands for at least this size (RFC 5740, section 4.2.1). */
  static int groupSizeCode(int size) {
    int exponent = 0;
    while (exponent < 7 && groupSize(8 | exponent) < size) {
      exponent++;
    }
    return groupSize(exponent) >= size ? exponent : 8 | exponent;
  }

  public static int groupSize(int code) {
    int size = (code & 8) == 0 ? 10 : 50;
    for (int exponent = code & 7; exponent > 0; exponent--) {
      size *= 10;
    }
    return size;
  }

  /** RFC 5740, section 4.2.3.4. */
  static int rateCode(double bytesPerSecond) {
    double rate = Math.max(1, Math.min(9e15, bytesPerSecond));
    int exponent = (int) Math.log10(rate);
    int mantissa = (int) (rate / Math.pow(10, exponent) * 409.6 + 0.5);
    return Math.min(4095, mantissa) << 4 | exponent;
  }
}
