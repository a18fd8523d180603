package io.fjm2.norm.wire;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayDeque;

/** Recycles segments, so that a steady flow allocates nothing. For one thread at a time. */
public final class SegmentPool {
  private static final long MAX_FREE_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 48);

  private static final long TRIM_INTERVAL_NS = SECONDS.toNanos(2);

  private final ArrayDeque<NormDataMessage> free = new ArrayDeque<>();
  private long freeBytes;
  private long takenBytes;
  private long trimAtNs;

  /** The least that has been free since the last trim, and so was not needed. */
  private long unusedBytes;

  /** Returns an empty source segment with room for at least {@code capacity} bytes. */
  public NormDataMessage take(int capacity) {
    NormDataMessage segment = free.pollLast();
    if (segment != null) {
      freeBytes -= segment.payload.length;
      unusedBytes = Math.min(unusedBytes, freeBytes);
    }
    if (segment == null || segment.payload.length < capacity) {
      segment = new NormDataMessage(capacity);
    }
    segment.length = 0;
    segment.parityIndex = NormDataMessage.SOURCE;
    takenBytes += segment.payload.length;
    return segment;
  }

  public void give(NormDataMessage segment) {
    takenBytes -= segment.payload.length;
    if (freeBytes < MAX_FREE_BYTES) {
      freeBytes += segment.payload.length;
      free.addLast(segment);
    }
  }

  /** Returns the memory of the segments in use. */
  public long takenBytes() {
    return takenBytes;
  }

  /** Drops the segments that were not needed lately, so that a trickle keeps no burst's memory. */
  public void poll(long nowNs) {
    if (nowNs >= trimAtNs) {
      for (long keptBytes = freeBytes - unusedBytes; freeBytes > keptBytes; ) {
        freeBytes -= free.removeFirst().payload.length;
      }
      unusedBytes = freeBytes;
      trimAtNs = nowNs + TRIM_INTERVAL_NS;
    }
  }

  /** Returns when to {@link #poll} again. */
  public long deadlineNs() {
    return free.isEmpty() ? Long.MAX_VALUE : trimAtNs;
  }
}
