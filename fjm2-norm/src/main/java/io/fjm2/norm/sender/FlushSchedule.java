package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.wire.Norm;

/**
 * When to send FLUSH, which asks members for an ACK and shows everyone a lost tail. Several
 * watermarks may be outstanding, so the window never waits for a round of ACKs.
 */
final class FlushSchedule {
  private static final long DELAY_NS = MILLISECONDS.toNanos(1);
  private static final long DELAY_PER_MEMBER_NS = MICROSECONDS.toNanos(250);
  private static final long MAX_DELAY_NS = MILLISECONDS.toNanos(10);
  private static final long BACKLOGGED_DELAY_NS = MILLISECONDS.toNanos(2);
  private static final long MIN_RETRY_NS = MICROSECONDS.toNanos(400);
  private static final long MAX_RETRY_NS = MILLISECONDS.toNanos(100);
  private static final int QUICK_RETRIES = 4;
  private static final int CROWD = 64;

  private final Members members;
  private final Transmissions transmissions;
  private final int unansweredRepeats;
  private long flushedPosition;
  private long flushedCount;
  private long urgentThrough;
  private long firstDueNs = Long.MAX_VALUE;
  private long lastFlushNs;
  private int retries;
  private int repeatsLeft;

  FlushSchedule(Members members, Transmissions transmissions, long firstPosition, boolean open) {
    this.members = members;
    this.transmissions = transmissions;
    flushedPosition = firstPosition;
    unansweredRepeats = open ? Norm.ROBUST_FACTOR : 0;
  }

  /** Returns how many packets go between two flushes of a busy sender. */
  int interval() {
    return Math.max(2, members.window / (members.backoffFactor() == 0 ? 4 : 2));
  }

  /** Asks for a FLUSH as soon as everything before this position has been sent. */
  void hurry(long position) {
    urgentThrough = position;
  }

  void onDataSent(long nowNs) {
    long delayNs =
        Math.min(MAX_DELAY_NS, Math.max(DELAY_NS, members.all.size() * DELAY_PER_MEMBER_NS));
    firstDueNs = Math.min(firstDueNs, nowNs + delayNs);
    repeatsLeft = unansweredRepeats;
  }

  void onProgress() {
    retries = 0;
  }

  long dueNs(long sent, long unsent) {
    long dueNs = wantedAtNs(sent, unsent);
    // Every member answers each flush, so in a crowd one round of ACKs must drain before the next.
    return members.all.size() > CROWD ? Math.max(dueNs, lastFlushNs + members.grttNs) : dueNs;
  }

  private long wantedAtNs(long sent, long unsent) {
    long unflushed = transmissions.count() - flushedCount;
    boolean urgent = flushedPosition < urgentThrough && urgentThrough <= sent;
    boolean windowNeedsIt =
        members.credit <= 0
            || (unflushed >= interval() && members.credit - unsent <= members.window / 2);
    if (urgent || (unflushed > 0 && windowNeedsIt)) {
      return 0;
    }
    if (sent > flushedPosition) {
      // While more is queued there is no tail to find, and the flush only carries a probe.
      return firstDueNs + (unsent > interval() ? BACKLOGGED_DELAY_NS : 0);
    }
    if (members.waiting == 0 && repeatsLeft == 0) {
      return Long.MAX_VALUE;
    }
    long retryNs = Math.max(MIN_RETRY_NS, (2 + members.backoffFactor()) * members.grttNs);
    long backedOffNs = retryNs << Math.min(10, Math.max(0, retries - QUICK_RETRIES));
    return lastFlushNs + Math.max(retryNs, Math.min(MAX_RETRY_NS, backedOffNs));
  }

  void onFlush(long sent, long nowNs) {
    retries = transmissions.count() == flushedCount ? Math.min(retries + 1, Norm.ROBUST_FACTOR) : 0;
    repeatsLeft = Math.max(0, repeatsLeft - 1);
    flushedPosition = sent;
    flushedCount = transmissions.count();
    firstDueNs = Long.MAX_VALUE;
    lastFlushNs = nowNs;
  }
}
