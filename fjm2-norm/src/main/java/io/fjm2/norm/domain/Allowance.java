package io.fjm2.norm.domain;

/** Lets something happen once an interval on average, and in bursts. For one thread at a time. */
final class Allowance {
  private final long intervalNs;
  private final long burstNs;
  private long spentUntilNs = Long.MIN_VALUE;

  Allowance(long intervalNs, int burst) {
    this.intervalNs = intervalNs;
    burstNs = burst * intervalNs;
  }

  boolean take(long nowNs) {
    long untilNs = Math.max(spentUntilNs, nowNs) + intervalNs;
    if (untilNs - nowNs > burstNs) {
      return false;
    }
    spentUntilNs = untilNs;
    return true;
  }
}
