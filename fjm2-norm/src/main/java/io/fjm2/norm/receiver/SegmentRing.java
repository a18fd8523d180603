package io.fjm2.norm.receiver;

import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.NormDataMessage;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a reassembly, by position: a segment or a hole, and when a hole may be asked for.
 */
final class SegmentRing {
  private static final int MAX_CAPACITY = 2 * SenderSettings.MAX_WINDOW;
  private static final int BYTES_PER_SLOT = 16;

  private final ReceiverContext context;
  private @Nullable NormDataMessage[] segments = new NormDataMessage[0];
  private long[] holdUntilNs = new long[0];
  private long base;

  SegmentRing(ReceiverContext context, long base, int blockLength) {
    this.context = context;
    this.base = base;
    resize(Math.max(64, 2 * Integer.highestOneBit(blockLength)));
  }

  /** Returns the position after the last slot. */
  long end() {
    return base + segments.length;
  }

  /** Grows, if it may, to reach up to {@code end}; returns whether it does. */
  boolean reach(long end, boolean proven) {
    while (end() < end && segments.length < MAX_CAPACITY && context.admits(proven, false)) {
      resize(2 * segments.length);
    }
    return end() >= end;
  }

  @Nullable NormDataMessage get(long position) {
    return segments[index(position)];
  }

  void set(long position, @Nullable NormDataMessage segment) {
    segments[index(position)] = segment;
  }

  long holdUntilNs(long position) {
    return holdUntilNs[index(position)];
  }

  void hold(long position, long untilNs) {
    holdUntilNs[index(position)] = untilNs;
  }

  /** Frees every slot before this position. */
  void advance(long position) {
    for (long at = base; at < Math.min(position, end()); at++) {
      NormDataMessage segment = get(at);
      if (segment != null) {
        context.pool.give(segment);
        set(at, null);
      }
      hold(at, 0);
    }
    base = Math.max(base, position);
  }

  void free() {
    advance(end());
    resize(0);
  }

  private int index(long position) {
    return (int) position & (segments.length - 1);
  }

  private void resize(int capacity) {
    @Nullable NormDataMessage[] newSegments = new NormDataMessage[capacity];
    long[] newHolds = new long[capacity];
    for (long at = base; at < base + Math.min(capacity, segments.length); at++) {
      newSegments[(int) at & (capacity - 1)] = get(at);
      newHolds[(int) at & (capacity - 1)] = holdUntilNs(at);
    }
    context.otherBytes += (long) BYTES_PER_SLOT * (capacity - segments.length);
    segments = newSegments;
    holdUntilNs = newHolds;
  }
}
