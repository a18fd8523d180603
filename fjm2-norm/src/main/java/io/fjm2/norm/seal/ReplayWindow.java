package io.fjm2.norm.seal;

/** The recent counters of one run that have been seen, as in RFC 6479. Older ones count as seen. */
final class ReplayWindow {
  /** Wide, since several threads and recipients share a counter. */
  private static final int WORDS = 128;

  private final long[] seen = new long[WORDS];
  private final long floor;
  private long newest;

  /** Takes the counter of the greeting that proved the run live. */
  ReplayWindow(long proof) {
    floor = proof;
    newest = proof;
  }

  /** Notes the counter of an authentic datagram; returns whether it is new. */
  boolean accept(long counter) {
    long word = counter >> 6;
    if (counter <= floor || word <= (newest >> 6) - WORDS) {
      return false;
    }
    for (long stale = Math.max(newest >> 6, word - WORDS) + 1; stale <= word; stale++) {
      seen[(int) stale & (WORDS - 1)] = 0;
    }
    newest = Math.max(newest, counter);
    int index = (int) word & (WORDS - 1);
    boolean fresh = (seen[index] >>> counter & 1) == 0;
    seen[index] |= 1L << counter;
    return fresh;
  }
}
