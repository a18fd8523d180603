package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/** Spaces out costs that are given as time, and lets an idle spell pay for a short burst. */
final class TokenBucket {
  /** Long enough to make up for a thread that wakes late, short enough for a switch's buffer. */
  private static final long BURST_NS = MILLISECONDS.toNanos(1);

  private long paidUntilNs;

  /** Returns how many items of this cost may go now. */
  long available(long costNs, long nowNs) {
    if (costNs == 0) {
      return Integer.MAX_VALUE;
    }
    return nowNs < paidUntilNs ? 0 : 1 + Math.min(BURST_NS, nowNs - paidUntilNs) / costNs;
  }

  void spend(long costNs, long nowNs) {
    paidUntilNs = Math.max(paidUntilNs, nowNs - BURST_NS) + costNs;
  }

  long readyAtNs() {
    return paidUntilNs;
  }
}
