package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.Partition;
import org.jspecify.annotations.Nullable;

/** Packs bytes end to end into the segments of a sender's one stream. */
public final class StreamWriter {
  private static final int CACHE_LINE_BYTES = 64;

  final TransportObject object;

  private final RepairCache cache;
  private final int capacity;
  private @Nullable NormDataMessage open;
  private int messageStart;
  private int offset;

  StreamWriter(SenderSettings settings, RepairCache cache) {
    this.cache = cache;
    Fti fti = settings.fti((long) SenderSettings.MAX_WINDOW * settings.segmentSize());
    object = new TransportObject(0, fti, Partition.ofStream(fti), null, 0, 0);
    capacity = Norm.STREAM_HEADER_BYTES + settings.segmentSize();
    cache.register(object);
  }

  /** Returns the position of the segment that the next byte goes into. */
  public long position() {
    return cache.written();
  }

  /** Returns the position after the last segment that holds any bytes. */
  public long end() {
    return cache.written() + (open == null ? 0 : 1);
  }

  /**
   * Returns the segment being filled, to write into directly: put bytes at its length, at most
   * {@link #room} of them, and raise the length.
   */
  public NormDataMessage segment() {
    NormDataMessage segment = open;
    if (segment == null) {
      segment = cache.pool.take(capacity);
      segment.length = Norm.STREAM_HEADER_BYTES;
      claimCacheLines(segment.payload);
      open = segment;
    }
    return segment;
  }

  /**
   * The transmitting core read this array last. Touching it all at once overlaps the cache misses,
   * which each small message would otherwise wait for in turn, at its lock.
   */
  private static void claimCacheLines(byte[] payload) {
    for (int at = 0; at < payload.length; at += CACHE_LINE_BYTES) {
      payload[at] = 0;
    }
  }

  public int room() {
    return capacity - segment().length;
  }

  /** Marks the next byte as a message's first; returns whether it is the segment's first mark. */
  public boolean startMessage() {
    boolean first = messageStart == 0;
    if (first) {
      messageStart = segment().length - Norm.STREAM_HEADER_BYTES + 1;
    }
    return first;
  }

  public void write(byte[] bytes, int from, int length) {
    int at = from;
    int end = from + length;
    while (at < end) {
      NormDataMessage segment = segment();
      int count = Math.min(end - at, capacity - segment.length);
      System.arraycopy(bytes, at, segment.payload, segment.length, count);
      segment.length += count;
      at += count;
      endSegmentIfFull();
    }
  }

  /** Call after writing into {@link #segment} directly. */
  public void endSegmentIfFull() {
    if (open != null && open.length == capacity) {
      endSegment();
    }
  }

  /** Ends the stream with an empty segment (NORM_STREAM_END, RFC 5740 section 4.2.1). */
  public void writeEnd() {
    endSegment();
    segment();
    endSegment();
  }

  /** Queues the segment being filled, if there is one. */
  public void endSegment() {
    NormDataMessage segment = open;
    if (segment != null) {
      segment.putStreamHeader(messageStart, offset);
      offset += segment.length - Norm.STREAM_HEADER_BYTES;
      cache.append(object, segment);
      open = null;
      messageStart = 0;
    }
  }
}
