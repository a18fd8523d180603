package io.fjm2.norm.receiver;

import io.fjm2.api.Counter;
import io.fjm2.norm.fec.ReedSolomon;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Partition;
import io.fjm2.norm.wire.SymbolId;
import io.netty.util.collection.IntObjectHashMap;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One sender's objects, from the oldest that is unfinished to the newest that has been heard of.
 */
final class ObjectWindow {
  /** The default of NRL's implementation too. */
  private static final int MAX_OBJECTS = 256;

  private static final int BYTES_PER_OBJECT = 512;

  /** A sender that has delivered this many segments in order is taken to be real. */
  private static final int PROOF_SEGMENTS = 64;

  private final ReceiverContext context;
  private final SenderSink sink;
  private final IntObjectHashMap<Reassembly> pending = new IntObjectHashMap<>(2);

  /** Counted from {@link #first}: objects that were delivered or given up. */
  private BitSet finished = new BitSet(0);

  /** Where a SQUELCH said that the first object starts, until its layout is known. */
  private final SymbolId startHint = new SymbolId();

  private boolean hasStartHint;
  private boolean started;
  private int first;

  /** How many objects from {@link #first} on have been heard of. */
  private int span;

  private long unseenHoldUntilNs;
  private long delivered;
  private FecScheme scheme = FecScheme.SMALL_BLOCK;

  /** A usual size, until an FTI says otherwise. */
  private int segmentSize = 1400;

  ObjectWindow(ReceiverContext context, SenderSink sink) {
    this.context = context;
    this.sink = sink;
  }

  boolean isProven() {
    return delivered >= PROOF_SEGMENTS || !context.settings.open();
  }

  int segmentSize() {
    return segmentSize;
  }

  /** Returns the stream that is being delivered, if the sender has one. */
  @Nullable Reassembly stream() {
    Reassembly object = pending.get(first);
    return object != null && object.partition.isStream() ? object : null;
  }

  @Nullable Reassembly find(int objectId) {
    return pending.get(objectId);
  }

  boolean isLacking() {
    Reassembly object = pending.get(first);
    return span > 1 || (span == 1 && (object == null || object.isLacking()));
  }

  /** Says whether everything up to and including a watermark has been dealt with. */
  boolean holds(SymbolId watermark) {
    int distance = distance(watermark.objectId);
    Reassembly object = pending.get(first);
    return distance < 0
        || (distance == 0
            && object != null
            && !object.awaitsInfo
            && object.position(watermark) < object.next);
  }

  /** Takes DATA or INFO; returns whether more may now be asked for. */
  boolean onContent(NormPacket packet) {
    if ((packet.subtype & Norm.FLAG_REPAIR) != 0 && (!started || isLapped(packet.id.objectId))) {
      return false; // a repair may be of something long past
    }
    int spanBefore = span;
    if (!hear(packet.id)) {
      context.counters.increment(Counter.DUPLICATE_SEGMENTS);
      return false;
    }
    Reassembly object = pending.get(packet.id.objectId);
    if (object == null
        && (object = open(packet, (packet.subtype & Norm.FLAG_STREAM) != 0)) == null) {
      return false;
    }
    long nextBefore = object.next;
    long askableBefore = object.askable;
    if (packet.type == Norm.DATA) {
      object.onData(packet, isProven(), object.objectId == first);
    } else if (object.awaitsInfo && packet.payloadLength <= object.fti.segmentSize()) {
      object.info = new byte[packet.payloadLength];
      packet.buffer.get(packet.payloadAt, object.info);
      object.awaitsInfo = false;
      context.otherBytes += packet.payloadLength;
    }
    delivered += object.next - nextBefore;
    boolean widened = object.askable > askableBefore || span > spanBefore;
    finishIfComplete(object);
    return widened;
  }

  /** Takes a FLUSH; it starts a join only if it names this node. */
  void onFlush(SymbolId watermark, boolean listed) {
    if ((started || listed) && hear(watermark)) {
      Reassembly object = pending.get(watermark.objectId);
      if (object != null) {
        object.onFlushed(object.position(watermark) + 1);
      }
    }
  }

  /** Takes a SQUELCH, which also tells a newcomer where to start. */
  void onSquelch(NormPacket packet) {
    SymbolId id = packet.id;
    if (!started) {
      start(id.objectId);
    }
    if (distance(id.objectId) < 0) {
      return;
    }
    abandon(distance(id.objectId));
    Reassembly object = pending.get(id.objectId);
    if (object == null && id.objectId == first) {
      startHint.set(id);
      hasStartHint = true;
      if (packet.hasAddressee) { // an invitation, which carries the stream's layout
        span = Math.max(span, 1);
        open(packet, true);
      }
    } else if (object != null && object.partition.isStream()) {
      object.skipTo(object.position(id));
      finishIfComplete(object);
    } else if (object != null && object.position(id) > object.next) {
      abandon(1);
    }
    abandonListed(packet);
  }

  /** A SQUELCH's payload lists later objects that are gone too (RFC 5740, 4.2.3.3). */
  private void abandonListed(NormPacket squelch) {
    for (int at = 0; at + Character.BYTES <= squelch.payloadLength; at += Character.BYTES) {
      int id = squelch.buffer.getChar(squelch.payloadAt + at);
      if (distance(id) >= 0 && distance(id) < span && !finished.get(distance(id))) {
        sink.onObjectsLost(1);
        finish(id);
      }
    }
  }

  /** Returns how far into the newest object holes may be asked for. */
  long askable() {
    Reassembly newest = pending.get((first + span - 1) & 0xFFFF);
    return newest == null ? 0 : newest.askable;
  }

  int newestId() {
    return (first + span - 1) & 0xFFFF;
  }

  /** Asks for what is missing up to a position that {@link #newestId} and {@link #askable} gave. */
  void ask(RepairNeeds needs, int throughId, long throughPosition) {
    long holdUntilNs = unseenHoldUntilNs;
    for (int i = 0; i < span && i <= distance(throughId); i++) {
      int id = (first + i) & 0xFFFF;
      Reassembly object = pending.get(id);
      if (object != null) {
        if (id != throughId && !object.partition.isStream()) {
          object.onFlushed(Long.MAX_VALUE);
        }
        needs.askForHoles(object, id == throughId ? throughPosition : object.heard);
      } else if (!finished.get(i)) {
        holdUntilNs = Math.max(holdUntilNs, needs.askForObject(scheme, id, unseenHoldUntilNs));
      }
    }
    unseenHoldUntilNs = holdUntilNs;
  }

  /** Frees everything; returns whether nothing was known to be missing. */
  boolean close() {
    boolean complete = !isLacking() && (pending.isEmpty() || stream() != null);
    pending.values().forEach(this::free);
    pending.clear();
    return complete;
  }

  /** Notes that an object exists; returns whether it is still wanted. */
  private boolean hear(SymbolId id) {
    if (!started) {
      start(id.objectId);
    }
    if (distance(id.objectId) >= MAX_OBJECTS || isLapped(id.objectId)) {
      abandon((id.objectId - MAX_OBJECTS + 1 - first) & 0xFFFF);
    }
    int distance = distance(id.objectId);
    scheme = id.scheme;
    span = Math.max(span, distance + 1);
    return distance >= 0 && !finished.get(distance);
  }

  private void start(int objectId) {
    started = true;
    first = objectId;
  }

  private @Nullable Reassembly open(NormPacket packet, boolean isStream) {
    int id = packet.id.objectId;
    Fti fti = packet.fti();
    if (fti == null || !isUsable(fti)) {
      context.counters.increment(Counter.FOREIGN_DATAGRAMS);
      return null;
    }
    segmentSize = fti.segmentSize();
    if (!isStream && fti.size() > context.settings.maxObjectSize()) {
      sink.onObjectsLost(1);
      finish(id);
      return null;
    }
    if (!context.admits(isProven(), id == first) && context.settings.open()) {
      context.counters.increment(Counter.OVERFLOW_SEGMENTS);
      return null;
    }
    Partition partition = isStream ? Partition.ofStream(fti) : Partition.ofData(fti);
    Reassembly object =
        new Reassembly(
            context, id, fti, partition, isStream ? streamStart(packet, partition) : 0, sink);
    object.awaitsInfo = !isStream && (packet.subtype & Norm.FLAG_INFO) != 0;
    context.otherBytes += BYTES_PER_OBJECT;
    pending.put(id, object);
    return object;
  }

  /** A stream is joined where a SQUELCH said, or else at the block that is being sent. */
  private long streamStart(NormPacket packet, Partition partition) {
    boolean hinted = hasStartHint && startHint.objectId == packet.id.objectId;
    SymbolId from = hinted ? startHint : packet.id;
    // One wrap ahead, so that positions just before the start are not negative.
    long block = from.block + from.scheme.blockNumbers();
    return partition.start(block)
        + (hinted ? Math.min(from.symbol, partition.longLength() - 1) : 0);
  }

  private static boolean isUsable(Fti fti) {
    int maxSymbols = fti.parity() > 0 ? ReedSolomon.MAX_SYMBOLS : SenderSettings.MAX_WINDOW / 8;
    return fti.segmentSize() > 0
        && fti.segmentSize() <= ReceiverContext.MAX_SEGMENT_SIZE
        && fti.blockLength() > 0
        && fti.blockLength() <= maxSymbols - fti.parity();
  }

  private void finishIfComplete(Reassembly object) {
    if (object.isComplete()) {
      if (object.content instanceof ObjectContent.Data data) {
        sink.onObject(data.bytes(), object.info);
      }
      finish(object.objectId);
    }
  }

  /** Gives up on the first so many objects. */
  private void abandon(int count) {
    int lost = count - finished.get(0, count).cardinality();
    for (int i = 0; i < Math.min(count, span); i++) {
      Reassembly object = pending.remove((first + i) & 0xFFFF);
      if (object != null) {
        free(object);
      }
    }
    if (lost > 0) {
      sink.onObjectsLost(lost);
      finished.set(0, count);
      slide();
    }
  }

  private void finish(int objectId) {
    Reassembly object = pending.remove(objectId);
    if (object != null) {
      free(object);
    }
    finished.set(distance(objectId));
    slide();
  }

  private void slide() {
    int count = finished.nextClearBit(0);
    if (count > 0) {
      finished = finished.get(count, count + MAX_OBJECTS);
      first = (first + count) & 0xFFFF;
      span = Math.max(0, span - count);
      hasStartHint = false;
    }
  }

  private void free(Reassembly object) {
    object.free();
    context.otherBytes -= BYTES_PER_OBJECT + (object.info == null ? 0 : object.info.length);
  }

  /** An id this far behind is in truth ahead: the sender went on while we did not hear it. */
  private boolean isLapped(int objectId) {
    return distance(objectId) < -2 * MAX_OBJECTS;
  }

  private int distance(int objectId) {
    return (short) (objectId - first);
  }
}
