package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;

/**
 * How many segments may be on their way to one member.
 *
 * <p>A bottleneck shows as a standing queue, or, where its buffer is shallow, as loss that rises
 * with the window. Loss with neither sign is taken to be random and ignored.
 */
final class CongestionWindow {
  static final int INITIAL = 32;

  /** Too small to overflow any buffer. */
  private static final int MINIMUM = 8;

  /** Many senders behind one bottleneck overflow it even at that. */
  private static final int CROWDED_MINIMUM = 2;

  private static final double CROWDED_STEP = 0.5;

  /** Delay alone never takes our share of a queue below this, or TCP would starve us. */
  private static final int QUEUE_SHARE = 32;

  private static final long QUEUE_TARGET_NS = MILLISECONDS.toNanos(4);
  private static final long IDLE_RESTART_NS = SECONDS.toNanos(1);

  private static final double CEILING_ROUNDS = 256;
  private static final double BACK_OFF = 0.7;

  private final RoundTrip roundTrip;
  private final Counters counters;
  private final LossJudge losses = new LossJudge();
  private double window = INITIAL;
  private boolean starting = true;
  private boolean filled;
  private long lastFeedbackNs;

  /** A round ends when the member has heard everything sent before it began. */
  private long roundEnd;

  private boolean backedOff;
  private boolean lossInRound;
  private int excessesInARow;

  /** The window that last overflowed a shallow buffer, which is approached with care. */
  private double ceiling;

  CongestionWindow(RoundTrip roundTrip, Counters counters) {
    this.roundTrip = roundTrip;
    this.counters = counters;
  }

  int segments() {
    return (int) window;
  }

  /** Notes that this window held the sender back: only then is there a reason to grow. */
  void onFilled() {
    filled = true;
  }

  /** Takes feedback that covers {@code segments} more, of which {@code lost} were missed. */
  void onFeedback(long heard, long sent, long segments, long lost, long nowNs) {
    if (nowNs - lastFeedbackNs > IDLE_RESTART_NS + 4 * roundTrip.smoothedNs()) {
      window = Math.min(window, 2 * INITIAL);
      starting = true;
    }
    lastFeedbackNs = nowNs;
    // What was in flight at a back-off says nothing about the new window.
    if (!backedOff) {
      losses.add(segments, lost);
      lossInRound |= lost > 0;
    }
    if (starting && filled && roundTrip.queueNs() < targetNs() / 2) {
      // On a long path a queue shows late, so the last step must overshoot less.
      grow(Math.min((double) segments, window) * (roundTrip.baseNs() < targetNs() ? 1 : 0.5));
    }
    if (heard >= roundEnd && segments > 0) {
      backedOff = !backedOff && adjust();
      roundEnd = sent;
      lossInRound = false;
      filled = false;
    }
  }

  /** Returns whether it backed off. */
  private boolean adjust() {
    long queueNs = roundTrip.queueNs();
    long targetNs = targetNs();
    double ownQueued = window * queueNs / Math.max(1, queueNs + roundTrip.baseNs());
    boolean overflowing = lossInRound && queueNs > targetNs;
    if (overflowing && window <= INITIAL) {
      // A full queue explains the loss, which must not be taken for the path's own.
      losses.discard();
      return backOffTo(window * BACK_OFF, CROWDED_MINIMUM);
    }
    if (window < MINIMUM) {
      window = Math.min(MINIMUM, window + (filled ? CROWDED_STEP : 0));
      return false;
    }
    LossJudge.Finding finding = losses.judge(window <= MINIMUM && queueNs <= targetNs);
    if (finding == LossJudge.Finding.EXCESS) {
      ceiling = window;
      return backOffTo(window * (excessesInARow++ == 0 ? BACK_OFF : BACK_OFF * BACK_OFF));
    }
    if (finding == LossJudge.Finding.RANDOM) {
      ceiling = 0;
      starting = true;
      window = INITIAL;
    }
    if (finding == LossJudge.Finding.MEASURING) {
      return false;
    }
    if (!lossInRound) {
      excessesInARow = 0;
    }
    if (overflowing) {
      return backOffTo(window * BACK_OFF);
    }
    if (queueNs > targetNs && ownQueued > QUEUE_SHARE) {
      double excess = ownQueued * (1 - 0.75 * targetNs / queueNs);
      return backOffTo(
          Math.max(window * BACK_OFF, window - Math.min(excess, ownQueued - QUEUE_SHARE + 2)));
    }
    starting &= queueNs < targetNs / 2;
    if (filled && !starting) {
      grow(step(queueNs < targetNs / 4));
    }
    return false;
  }

  /** With no queue there is room to spare; near the target, equal steps make shares equal. */
  private double step(boolean queueIsEmpty) {
    if (window > 0.75 * ceiling && window < 1.1 * ceiling + 2) {
      return ceiling / CEILING_ROUNDS;
    }
    return queueIsEmpty ? Math.max(1, window / 16) : 2;
  }

  private long targetNs() {
    return Math.max(QUEUE_TARGET_NS, roundTrip.baseNs() / 8);
  }

  private void grow(double segments) {
    window = Math.min(SenderSettings.MAX_WINDOW, window + segments);
  }

  private boolean backOffTo(double segments) {
    return backOffTo(segments, MINIMUM);
  }

  private boolean backOffTo(double segments, int least) {
    window = Math.max(least, segments);
    starting = false;
    counters.increment(Counter.CONGESTION_EVENTS);
    return true;
  }
}
