package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counters;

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

  /** Everything before this position has reached it or was lost on the way. */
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
  private int reportedMisses = -1;
  private long recentSegments;
  private long recentLosses;
  private double lossRate;

  Member(int nodeId, boolean local, Counters counters) {
    this.nodeId = nodeId;
    roundTrip = new RoundTrip(local);
    congestion = new CongestionWindow(roundTrip, counters);
  }

  public int nodeId() {
    return nodeId;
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

  /** Returns the share of first transmissions that it has lately missed; 0 if that was told. */
  public double takeLossRate() {
    double rate = lossRate;
    lossRate = 0;
    return rate;
  }

  /** Updates its clocks, given how far the sender has got. */
  void observe(long sent, long nowNs) {
    if (!waiting) {
      progressAtNs = nowNs;
    }
    waiting = owed.first() < sent;
    paused = stalledNs(nowNs) > SHORT_SILENCE_NS + 4 * roundTrip.smoothedNs();
  }

  boolean isWaiting() {
    return waiting;
  }

  /** Returns how many segments may be unheard. */
  int window() {
    long pathFactor = Math.max(1, roundTrip.baseNs() / LONG_PATH_NS);
    return (int) Math.min(congestion.segments(), socketWindow * pathFactor);
  }

  /** Returns the position that the sender may send up to, as far as this member is concerned. */
  long limit() {
    long first = owed.first();
    return Math.min(first + SenderSettings.MAX_WINDOW, Math.max(first, heard) + window());
  }

  /** Returns the gap between segments that spreads a window over a long round trip, or 0. */
  long paceNs() {
    return roundTrip.baseNs() < LONG_PATH_NS ? 0 : roundTrip.baseNs() * 2 / (3L * window());
  }

  /** Returns whether this is more than it had confirmed. */
  boolean confirm(long position, long nowNs) {
    boolean advanced = position > owed.first();
    if (advanced) {
      owed.removeBefore(position);
      progressAtNs = nowNs;
    }
    return advanced;
  }

  /** Returns how many misses a running 16-bit total adds; reordered reports add none. */
  int newMisses(int total) {
    int added = reportedMisses < 0 ? 0 : (short) (total - reportedMisses);
    if (added >= 0) {
      reportedMisses = total;
    }
    return Math.max(0, added);
  }

  void onHeard(long position, long lost, long sent, long nowNs) {
    long segments = heard == 0 ? 0 : Math.max(0, position - heard);
    heard = Math.max(heard, position);
    congestion.onFeedback(heard, sent, segments, lost, nowNs);
    recentSegments += segments;
    recentLosses += lost;
    if (recentSegments >= LOSS_REPORT_SEGMENTS) {
      lossRate = Math.min(1, (double) recentLosses / recentSegments);
      recentSegments = 0;
      recentLosses = 0;
    }
  }
}
