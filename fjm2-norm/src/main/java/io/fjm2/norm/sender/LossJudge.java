package io.fjm2.norm.sender;

/**
 * Tells loss that we cause from loss that a path has anyway. The latter is what remains at a window
 * too small to overflow anything; only loss well above it counts against us.
 */
final class LossJudge {
  /** What a sample of loss says. */
  enum Finding {
    NOTHING,
    /** More than the path's own: the window overflows a buffer. */
    EXCESS,
    /** Too few packets yet at the smallest window: stay there. */
    MEASURING,
    /** The path loses packets at any rate, so backing off was needless. */
    RANDOM
  }

  private static final int SAMPLE = 64;
  private static final int MEASURING_SAMPLE = 256;
  private static final int LONG_SAMPLE = 512;
  private static final double MEMORY = 8192;
  private static final double TOLERATED = 0.015;

  private long packets;
  private long losses;
  private double measured;
  private double random;

  void add(long morePackets, long moreLosses) {
    packets += morePackets;
    losses += moreLosses;
  }

  void discard() {
    endSample(Finding.NOTHING);
  }

  Finding judge(boolean atSmallestWindow) {
    if (packets < (atSmallestWindow ? MEASURING_SAMPLE : SAMPLE)) {
      return atSmallestWindow ? Finding.MEASURING : Finding.NOTHING;
    }
    double loss = Math.min(1, (double) losses / packets);
    if (atSmallestWindow) {
      random = loss;
      measured = 1.25 * loss; // room to correct an estimate that chance made too low
      return endSample(loss > TOLERATED / 2 ? Finding.RANDOM : Finding.NOTHING);
    }
    double deviation = Math.sqrt((random + TOLERATED / 2) / packets);
    if (loss > Math.min(1.5 * random, (1 + random) / 2) + TOLERATED + 3 * deviation) {
      return endSample(Finding.EXCESS);
    }
    if (packets < LONG_SAMPLE) {
      return Finding.NOTHING; // a small excess takes a long sample to show
    }
    random = Math.min(measured, random + (loss - random) * Math.min(1, packets / MEMORY));
    return endSample(Finding.NOTHING);
  }

  private Finding endSample(Finding finding) {
    packets = 0;
    losses = 0;
    return finding;
  }
}
