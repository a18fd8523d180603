package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.wire.Datagrams;

/**
 * What the senders of one node may send between them: a cap on the rate, and the higher lane first.
 * Safe for any thread.
 */
public final class RateBudget {
  /** While a higher lane is busy, a lane gets one byte for this many of theirs. */
  private static final int FLOOR_DIVISOR = 8;

  /** A lane that has data but has not sent for this long is stuck, and the others need not wait. */
  private static final long BUSY_NS = MILLISECONDS.toNanos(10);

  private static final long RECHECK_NS = MICROSECONDS.toNanos(500);

  /** IP and UDP headers count towards the cap. */
  private static final int HEADER_BYTES = 28;

  private final double nsPerByte;
  private final TokenBucket bucket = new TokenBucket();
  private final long[] busyUntilNs;
  private final long[] floorBytes;

  /** Takes 0 bits per second for no cap. Lanes count up from the lowest priority. */
  public RateBudget(long bitsPerSecond, int lanes) {
    nsPerByte = bitsPerSecond == 0 ? 0 : 8e9 / bitsPerSecond;
    busyUntilNs = new long[lanes];
    floorBytes = new long[lanes];
  }

  /** Returns the time that one datagram takes at the cap, or 0 with no cap. */
  long costNs(int datagramSize) {
    return (long) (nsPerByte * (datagramSize + HEADER_BYTES));
  }

  /** Returns how many datagrams of this size a lane that has some to send may send now. */
  synchronized long available(int lane, int datagramSize, long nowNs) {
    long count = bucket.available(costNs(datagramSize), nowNs);
    if (yields(lane, nowNs)) {
      return Math.min(count, floorBytes[lane] / datagramSize);
    }
    if (count == 0) {
      busyUntilNs[lane] = bucket.readyAtNs() + BUSY_NS;
    }
    return count;
  }

  synchronized void spend(int lane, Datagrams sent, boolean hasMore, long nowNs) {
    int bytes = sent.start(sent.count());
    bucket.spend((long) (nsPerByte * (bytes + sent.count() * HEADER_BYTES)), nowNs);
    busyUntilNs[lane] = hasMore ? Math.max(nowNs, bucket.readyAtNs()) + BUSY_NS : 0;
    floorBytes[lane] = Math.max(0, floorBytes[lane] - bytes);
    for (int lower = 0; lower < lane; lower++) {
      floorBytes[lower] =
          Math.min(Datagrams.MAX_BURST_BYTES, floorBytes[lower] + bytes / FLOOR_DIVISOR);
    }
  }

  /** Returns when a lane that was refused should ask again. */
  synchronized long readyAtNs(int lane, int datagramSize, long nowNs) {
    if (!yields(lane, nowNs)) {
      return bucket.readyAtNs();
    }
    // With its floor earned, a lane asks just ahead of the higher ones, or it would never win.
    return floorBytes[lane] >= datagramSize
        ? bucket.readyAtNs()
        : Math.max(bucket.readyAtNs(), nowNs + RECHECK_NS);
  }

  private boolean yields(int lane, long nowNs) {
    for (int higher = lane + 1; higher < busyUntilNs.length; higher++) {
      if (nowNs < busyUntilNs[higher]) {
        return true;
      }
    }
    return false;
  }
}
