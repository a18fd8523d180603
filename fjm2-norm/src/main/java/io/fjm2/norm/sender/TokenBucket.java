package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Spaces out costs that are given as time, and lets an idle spell pay for a short burst. */
final class TokenBucket {
  /** Long enough to make up for a thread that wakes late, short enough for a switch's buffer. */
  private static final long MIN_BURST_NS = MILLISECONDS.toNanos(1);

  private long burstNs = MIN_BURST_NS;
  private long paidUntilNs;

  /** Lets it save up for longer than usual. */
  void saveFor(long timeNs) {
    burstNs = Math.max(MIN_BURST_NS, timeNs);
  }

  /** Returns how many items of this cost may go now. */
  long available(long costNs, long nowNs) {
    if (costNs == 0) {
      return Integer.MAX_VALUE;
    }
    return nowNs < paidUntilNs ? 0 : 1 + Math.min(burstNs, nowNs - paidUntilNs) / costNs;
  }

  void spend(long costNs, long nowNs) {
    paidUntilNs = Math.max(paidUntilNs, nowNs - burstNs) + costNs;
  }

  long readyAtNs() {
    return paidUntilNs;
  }
}
