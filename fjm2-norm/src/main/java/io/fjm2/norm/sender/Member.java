package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Progress;

/** A receiver whose confirmation the sender awaits, and what is known of it. */
public final class Member {
  /** Assumed until a member says otherwise: it fits Linux's default socket buffer. */
  private static final int DEFAULT_SOCKET_WINDOW = 64;

  /** Beyond this round trip, most of a window is on the wire and not in the socket buffer. */
  private static final long LONG_PATH_NS = MILLISECONDS.toNanos(2);

  private static final long SHORT_SILENCE_NS = MILLISECONDS.toNanos(200);
  private static final int LOSS_REPORT_SEGMENTS = 256;

  final int nodeId;
  final OwedRanges owed = new OwedRanges();
  final RoundTrip roundTrip;
  final CongestionWindow congestion;

  /** So many of the sender's transmissions have reached it or were lost on the way. */
  long heard;

  int socketWindow = DEFAULT_SOCKET_WINDOW;
  int lastProbeSampled = -1;

  /** Whether it has shown that it follows the stream. */
  boolean following;

  /** Whether it has to be told where its part of the stream starts or resumes. */
  boolean needsSkip;

  long reinviteAtNs;

  /** Whether it has been silent long enough to stop holding the window. */
  boolean paused;

  boolean removed;

  private long progressAtNs;
  private boolean waiting;
  private int reportedSequence = -1;
  private int reportedMisses;
  private long reportedCount;
  private long reportedAtNs;
  private long recentSegments;
  private long recentLosses;
  private double lossRate;

  Member(int nodeId, boolean local, Counters counters) {
    this.nodeId = nodeId;
    roundTrip = new RoundTrip(local);
    congestion = new CongestionWindow(roundTrip, counters);
  }

  /** Says whether it holds all that it is owed before this position, or is no longer awaited. */
  public boolean hasConfirmed(long position) {
    return removed || owed.first() >= position;
  }

  /** Returns how long it has been sent data without getting any further. */
  public long stalledNs(long nowNs) {
    return waiting ? nowNs - progressAtNs : 0;
  }

  /** Returns the lowest position that it has yet to confirm, or {@link Long#MAX_VALUE}. */
  public long firstOwed() {
    return owed.first();
  }

  /** Returns the share of packets that it has lately missed; 0 if that was told. */
  public double takeLossRate() {
    double rate = lossRate;
    lossRate = 0;
    return rate;
  }

  /** Updates its clocks, given how far the sender has got and how long repairs may take. */
  void observe(long sent, long transmissions, long repairingNs, long nowNs) {
    if (!waiting) {
      progressAtNs = nowNs;
    }
    if (!waiting && owed.first() >= sent) {
      heard = transmissions; // what was meant for others is not its burden
    }
    waiting = owed.first() < sent;
    paused = stalledNs(nowNs) > patienceNs() + repairingNs;
  }

  private long patienceNs() {
    return SHORT_SILENCE_NS + 4 * roundTrip.smoothedNs();
  }

  boolean isWaiting() {
    return waiting;
  }

  /** Returns how many segments may be unheard. */
  int window() {
    long pathFactor = Math.max(1, roundTrip.baseNs() / LONG_PATH_NS);
    return (int) Math.min(congestion.segments(), socketWindow * pathFactor);
  }

  /** Returns how many more packets may be sent, as far as this member is concerned. */
  long credit(long transmissions) {
    return heard + window() - transmissions;
  }

  /** Returns the gap between segments that spreads a window over a long round trip, or 0. */
  long paceNs() {
    return roundTrip.baseNs() < LONG_PATH_NS ? 0 : roundTrip.baseNs() * 2 / (3L * window());
  }

  void confirm(long position, long nowNs) {
    if (position > owed.first()) {
      owed.removeBefore(position);
      progressAtNs = nowNs;
    }
  }

  void onProgress(Progress progress, long count, long transmissions, long nowNs) {
    int messages = reportedSequence < 0 ? 0 : (progress.sequence - reportedSequence) & 0xFFFF;
    if (count < reportedCount) {
      return; // overtaken by a later report
    }
    int lost = Math.max(0, Math.min(messages, (short) (progress.missed - reportedMisses)));
    reportedSequence = progress.sequence;
    reportedMisses = progress.missed;
    reportedCount = count;
    // A report after a long silence tells of the silence, and not of the path.
    boolean wasSilent = paused && nowNs - reportedAtNs > patienceNs();
    boolean telling = messages <= SenderSettings.MAX_WINDOW && !wasSilent;
    reportedAtNs = nowNs;
    onHeard(count, telling ? messages : 0, telling ? lost : 0, transmissions, nowNs);
  }

  /** Takes feedback that covers so many more messages, of which so many were lost. */
  void onHeard(long count, long messages, long lost, long transmissions, long nowNs) {
    heard = Math.max(heard, count);
    congestion.onFeedback(heard, transmissions, messages, lost, nowNs);
    recentSegments += messages;
    recentLosses += lost;
    if (recentSegments >= LOSS_REPORT_SEGMENTS) {
      lossRate = Math.min(1, (double) recentLosses / recentSegments);
      recentSegments = 0;
      recentLosses = 0;
    }
  }
}
