package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/** What probes have shown of the round trip to one member. */
final class RoundTrip {
  static final long INITIAL_NS = MILLISECONDS.toNanos(1);

  private static final long BASE_MEMORY_NS = SECONDS.toNanos(30);

  private final boolean local;
  private final long[] recentNs = new long[3];
  private long samples;
  private long smoothedNs = INITIAL_NS;
  private long lowestNs;
  private long nextLowestNs = Long.MAX_VALUE;
  private long forgetAtNs;

  RoundTrip(boolean local) {
    this.local = local;
  }

  void onSample(long rttNs, long nowNs) {
    if (samples == 0) {
      smoothedNs = local ? Math.min(rttNs, INITIAL_NS) : rttNs;
      lowestNs = rttNs;
    } else if (rttNs < smoothedNs) {
      smoothedNs = (smoothedNs + rttNs) / 2;
    } else {
      // One probe that sat out a pause says little about the path.
      smoothedNs += (Math.min(rttNs, 4 * smoothedNs + INITIAL_NS) - smoothedNs) / 4;
    }
    recentNs[(int) (samples++ % recentNs.length)] = rttNs;
    lowestNs = Math.min(lowestNs, rttNs);
    nextLowestNs = Math.min(nextLowestNs, rttNs);
    if (nowNs >= forgetAtNs) {
      lowestNs = nextLowestNs;
      nextLowestNs = rttNs;
      forgetAtNs = nowNs + BASE_MEMORY_NS;
    }
  }

  long smoothedNs() {
    return smoothedNs;
  }

  /**
   * Returns the round trip with every queue empty. On a LAN that is next to nothing, and taking it
   * as 0 lets a sender that arrives to a full queue see the same as the one that filled it.
   */
  long baseNs() {
    return local ? 0 : lowestNs;
  }

  /** Returns the delay that all of the last few probes met in queues. */
  long queueNs() {
    return Math.max(0, Math.min(recentNs[0], Math.min(recentNs[1], recentNs[2])) - baseNs());
  }
}
