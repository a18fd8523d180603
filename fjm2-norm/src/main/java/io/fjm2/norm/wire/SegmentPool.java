package io.fjm2.norm.wire;

import java.util.ArrayDeque;

/** Recycles segments, so that a steady flow allocates nothing. For one thread at a time. */
public final class SegmentPool {
  private static final long MAX_FREE_BYTES =
      Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 48);

  private final ArrayDeque<NormDataMessage> free = new ArrayDeque<>();
  private long freeBytes;
  private long takenBytes;

  /** Returns an empty source segment with room for at least {@code capacity} bytes. */
  public NormDataMessage take(int capacity) {
    NormDataMessage segment = free.pollLast();
    if (segment != null) {
      freeBytes -= segment.payload.length;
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

  /** Lets the garbage collector have the free segments. */
  public void trim() {
    free.clear();
    freeBytes = 0;
  }
}
