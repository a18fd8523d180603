package io.fjm2.norm.receiver;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.Counter;
import io.fjm2.norm.fec.ReedSolomon;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Partition;
import io.fjm2.norm.wire.SymbolId;
import org.jspecify.annotations.Nullable;

/**
 * Puts one object's segments in order. A parity segment waits in the slot of a missing one, so a
 * block can be decoded as soon as it has no empty slot, and its empty slots are what to ask for.
 */
final class Reassembly {
  final int objectId;
  final Fti fti;
  final Partition partition;
  final SegmentRing ring;
  final ObjectContent content;

  /** The first segment that has not been delivered. */
  long next;

  /** The position after the last segment known to have been sent. */
  long heard;

  /** Holes before this position may be asked for: their block has ended or been flushed. */
  long askable;

  boolean awaitsInfo;
  byte @Nullable [] info;
  long infoHoldUntilNs;

  private final ReceiverContext context;
  private final int payloadSize;

  /** Blocks that start before this position lack segments for good, and cannot be decoded. */
  private long intactFrom;

  private boolean ended;

  Reassembly(
      ReceiverContext context,
      int objectId,
      Fti fti,
      Partition partition,
      long start,
      SenderSink sink) {
    this.context = context;
    this.objectId = objectId;
    this.fti = fti;
    this.partition = partition;
    boolean stream = partition.isStream();
    content =
        stream
            ? new ObjectContent.Stream(sink, context.counters)
            : new ObjectContent.Data(context, fti);
    payloadSize = fti.segmentSize() + (stream ? Norm.STREAM_HEADER_BYTES : 0);
    ring = new SegmentRing(context, start, fti.blockLength());
    next = start;
    heard = start;
    askable = start;
    intactFrom = start;
    ended = partition.segments() == 0;
  }

  boolean isComplete() {
    return ended && !awaitsInfo;
  }

  /** Says whether something that has been sent is missing. */
  boolean isLacking() {
    return awaitsInfo || (!ended && next < heard);
  }

  boolean hasEnded() {
    return ended;
  }

  boolean canDecode(long block) {
    return fti.parity() > 0 && partition.start(block) >= intactFrom;
  }

  long block(SymbolId id) {
    return partition.isStream()
        ? fti.scheme().unwrap(id.block, partition.blockOf(heard))
        : id.block;
  }

  /** Returns the position of a source symbol; for parity, of its block's last source symbol. */
  long position(SymbolId id) {
    long block = block(id);
    return partition.start(block) + Math.min(id.symbol, partition.length(block) - 1);
  }

  /** Notes that everything before {@code end} has been sent, and may be asked for. */
  void onFlushed(long end) {
    long sent = Math.min(end, partition.segments());
    heard = Math.max(heard, sent);
    askable = Math.max(askable, sent);
  }

  void onData(NormPacket packet, boolean proven, boolean isFirstObject) {
    long block = block(packet.id);
    long start = partition.start(block);
    int length = partition.length(block);
    int parityIndex = packet.id.symbol - length;
    if (start >= partition.segments()
        || parityIndex >= fti.parity()
        || packet.payloadLength > payloadSize) {
      context.counters.increment(Counter.INVALID_DATAGRAMS);
      return;
    }
    long position = start + Math.min(packet.id.symbol, length - 1);
    if (ended || position < next || (parityIndex >= 0 && !canDecode(block))) {
      context.counters.increment(Counter.DUPLICATE_SEGMENTS);
      return;
    }
    NormDataMessage segment = copy(packet, parityIndex);
    if (parityIndex < 0 && partition.isStream() && !ObjectContent.Stream.isSound(segment)) {
      discard(segment, Counter.INVALID_DATAGRAMS);
      return;
    }

    heard = Math.max(heard, position + 1);
    askable = Math.max(askable, start);
    // The whole block, since parity is of no use without the rest of it.
    boolean awaited = isFirstObject && start <= next;
    boolean needsNoRoom = awaited && position == next && partition.isStream() && proven;
    if (!ring.reach(start + length, proven) || !(needsNoRoom || context.admits(proven, awaited))) {
      discard(segment, Counter.OVERFLOW_SEGMENTS);
    } else {
      store(segment, position, block);
    }
  }

  /** Gives up on everything before this position of a stream. */
  void skipTo(long position) {
    if (position > next && !ended) {
      next = position;
      intactFrom = position;
      heard = Math.max(heard, position);
      askable = Math.max(askable, position);
      ring.advance(position);
      dropParity(partition.blockOf(position));
      content.onBreak();
      deliver();
    }
  }

  boolean holdsParity(long block, int parityIndex) {
    for (long at = Math.max(next, partition.start(block)); at < partition.start(block + 1); at++) {
      NormDataMessage segment = ring.get(at);
      if (segment != null && segment.parityIndex == parityIndex) {
        return true;
      }
    }
    return false;
  }

  void free() {
    ring.free();
    content.free();
  }

  private NormDataMessage copy(NormPacket packet, int parityIndex) {
    NormDataMessage segment = context.pool.take(payloadSize);
    packet.buffer.get(packet.payloadAt, segment.payload, 0, packet.payloadLength);
    segment.length = packet.payloadLength;
    segment.parityIndex = Math.max(NormDataMessage.SOURCE, parityIndex);
    return segment;
  }

  private void store(NormDataMessage segment, long position, long block) {
    NormDataMessage occupant = ring.get(position);
    boolean isParity = segment.parityIndex != NormDataMessage.SOURCE;
    if (isParity
        ? holdsParity(block, segment.parityIndex)
        : occupant != null && isSource(occupant)) {
      discard(segment, Counter.DUPLICATE_SEGMENTS);
      return;
    }
    if (isParity) {
      placeParity(segment, block);
    } else {
      ring.set(position, segment);
      if (occupant != null) {
        placeParity(occupant, block);
      }
    }
    // The usual segment, the newest and in an empty slot, cannot complete a decoding.
    if (isParity || occupant != null || position + 1 < heard) {
      decodeIfReady(block);
    }
    deliver();
  }

  private void placeParity(NormDataMessage parity, long block) {
    for (long at = partition.start(block + 1) - 1;
        at >= Math.max(next, partition.start(block));
        at--) {
      if (ring.get(at) == null) {
        ring.set(at, parity);
        return;
      }
    }
    discard(parity, Counter.DUPLICATE_SEGMENTS);
  }

  private void dropParity(long block) {
    for (long at = next;
        at < Math.min(ring.end(), partition.start(block + 1)) && !canDecode(block);
        at++) {
      NormDataMessage segment = ring.get(at);
      if (segment != null && !isSource(segment)) {
        ring.set(at, null);
        context.pool.give(segment);
      }
    }
  }

  private void decodeIfReady(long block) {
    long start = partition.start(block);
    int length = partition.length(block);
    boolean hasParity = false;
    for (long at = Math.max(next, start); at < start + length; at++) {
      NormDataMessage segment = ring.get(at);
      if (segment == null) {
        return;
      }
      hasParity |= !isSource(segment);
    }
    if (hasParity) {
      decode(start, length);
    }
  }

  private void decode(long start, int length) {
    int size = (payloadSize + 7) & ~7;
    ReedSolomon code = context.code;
    code.begin(length, fti.blockLength());
    for (int i = 0; i < length; i++) {
      NormDataMessage segment = requireNonNull(ring.get(start + i));
      code.know(isSource(segment) ? i : length + segment.parityIndex, segment.padded(size));
    }
    // The parity must outlive the whole decoding, so it is not given back until the end.
    NormDataMessage[] spent = context.spentParity;
    int rebuilt = 0;
    for (int i = 0; i < length; i++) {
      NormDataMessage parity = requireNonNull(ring.get(start + i));
      if (!isSource(parity)) {
        NormDataMessage segment = context.pool.take(payloadSize);
        code.compute(i, segment.payload, size);
        segment.length = payloadSize;
        ring.set(start + i, segment);
        spent[rebuilt++] = parity;
      }
    }
    for (int i = 0; i < rebuilt; i++) {
      context.pool.give(spent[i]);
    }
    context.counters.add(Counter.RECOVERED_SEGMENTS, rebuilt);
  }

  private void deliver() {
    while (!ended && next < Math.min(heard, ring.end())) {
      NormDataMessage segment = ring.get(next);
      if (segment == null || !isSource(segment)) {
        break;
      }
      next++;
      ended = !content.accept(segment);
    }
    // The delivered part of the current block stays, in case the rest has to be decoded.
    ring.advance(fti.parity() == 0 ? next : partition.start(partition.blockOf(next)));
  }

  private void discard(NormDataMessage segment, Counter reason) {
    context.pool.give(segment);
    context.counters.increment(reason);
  }

  private static boolean isSource(NormDataMessage segment) {
    return segment.parityIndex == NormDataMessage.SOURCE;
  }
}
