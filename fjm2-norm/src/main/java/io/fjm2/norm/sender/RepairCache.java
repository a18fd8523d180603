package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.SegmentPool;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.LongObjectHashMap;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Every segment that is queued or may have to be repaired, numbered by position. Segments that only
 * paused members still need are kept aside, so that the rest can move on.
 */
final class RepairCache {
  /** NRL's receivers track 256 objects, and drop what they hold if a sender runs further ahead. */
  private static final int MAX_OBJECTS = 200;

  private static final int MAX_FREE_BLOCKS = 512;
  private static final long SWEEP_INTERVAL_NS = MILLISECONDS.toNanos(20);

  final SegmentPool pool = new SegmentPool();

  private final LongObjectHashMap<SourceBlock> byKey = new LongObjectHashMap<>();
  private final IntObjectHashMap<TransportObject> objects = new IntObjectHashMap<>();
  private final ArrayDeque<SourceBlock> unsent = new ArrayDeque<>();
  private final ArrayDeque<SourceBlock> sentBlocks = new ArrayDeque<>();
  private final ArrayDeque<SourceBlock> aside = new ArrayDeque<>();
  private final ArrayDeque<SourceBlock> free = new ArrayDeque<>();
  private long written;
  private long sent;
  private long sweepAtNs;

  RepairCache(long firstPosition) {
    written = firstPosition;
    sent = firstPosition;
  }

  /** Returns the position that the next segment will have. */
  long written() {
    return written;
  }

  /** Returns the position of the first segment that has never been sent. */
  long sent() {
    return sent;
  }

  boolean hasRoomForObject() {
    return objects.size() < MAX_OBJECTS;
  }

  void register(TransportObject object) {
    objects.put(object.id, object);
  }

  @Nullable TransportObject object(int id) {
    return objects.get(id & 0xFFFF);
  }

  @Nullable SourceBlock block(TransportObject object, long number) {
    SourceBlock block = byKey.get(object.baseKey + number);
    return block != null && block.object == object ? block : null;
  }

  /** Returns the oldest block of which anything is held. */
  @Nullable SourceBlock oldest() {
    if (!aside.isEmpty()) {
      return aside.peekFirst();
    }
    return sentBlocks.isEmpty() ? unsent.peekFirst() : sentBlocks.peekFirst();
  }

  void append(TransportObject object, NormDataMessage segment) {
    SourceBlock block = unsent.peekLast();
    if (block == null || block.end() == written) {
      block = free.isEmpty() ? new SourceBlock(object) : free.removeLast();
      block.reset(object, object.partition.blockOf(written - object.base));
      byKey.put(block.key(), block);
      unsent.addLast(block);
    }
    int symbol = (int) (written++ - block.start);
    block.segments[symbol] = segment;
    block.held |= 1L << symbol;
  }

  /** Returns the block of the segment at {@link #sent}, which must have been written. */
  SourceBlock sending() {
    return unsent.getFirst();
  }

  void onSent() {
    if (++sent == sending().end()) {
      sentBlocks.addLast(unsent.removeFirst());
    }
  }

  /** Frees what no member needs, apart from the last {@code history} segments. */
  void release(Members members, long history, long nowNs) {
    while (!sentBlocks.isEmpty()) {
      SourceBlock block = sentBlocks.getFirst();
      boolean isHistory = block.end() > sent - history && objects.size() <= MAX_OBJECTS / 2;
      if (block.end() > members.firstOwed || isHistory) {
        break;
      }
      setAside(sentBlocks.removeFirst(), members.paused == 0 ? 0 : members.owedWithin(block));
    }
    if (!aside.isEmpty() && nowNs >= sweepAtNs) {
      sweepAtNs = nowNs + SWEEP_INTERVAL_NS;
      for (int i = aside.size(); i > 0; i--) {
        SourceBlock block = aside.removeFirst();
        setAside(block, members.owedWithin(block));
      }
    }
  }

  /** Returns when {@link #release} may next have something to do unprompted. */
  long deadlineNs() {
    return aside.isEmpty() ? Long.MAX_VALUE : sweepAtNs;
  }

  private void setAside(SourceBlock block, long owed) {
    block.keepOnly(owed, pool);
    if (block.held != 0) {
      aside.addLast(block);
      return;
    }
    byKey.remove(block.key());
    if (block.end() - block.object.base == block.object.partition.segments()) {
      objects.remove(block.object.id);
    }
    if (!block.queued && free.size() < MAX_FREE_BLOCKS) {
      free.addLast(block);
    }
  }
}
