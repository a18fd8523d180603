package io.fjm2.norm.sender;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Norm;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Gathers repair requests by block, and answers each block with data or parity (RFC 5740, 5.4). */
final class Repairs {
  private final RepairCache cache;
  private final DataPackets packets;
  private final Counters counters;
  private final int parity;
  private final ArrayDeque<SourceBlock> gathering = new ArrayDeque<>();

  /** Oldest first, since that is the block that holds a receiver's delivery up. */
  private final PriorityQueue<SourceBlock> due =
      new PriorityQueue<>(Comparator.comparingLong(block -> block.start));

  private final ArrayDeque<TransportObject> infos = new ArrayDeque<>();

  Repairs(RepairCache cache, DataPackets packets, int parity, Counters counters) {
    this.cache = cache;
    this.packets = packets;
    this.parity = parity;
    this.counters = counters;
  }

  void requestInfo(TransportObject object) {
    if (object.info != null && !object.infoRequested) {
      object.infoRequested = true;
      infos.addLast(object);
    }
  }

  /** Takes all that one receiver asks of one block, as a bit for each symbol. */
  void request(SourceBlock block, long symbols, long dueNs, long nowNs) {
    long sentSources =
        SourceBlock.bits(0, (int) Math.min(block.length, cache.sent() - block.start));
    long available =
        (block.held & sentSources) | (canEncode(block) ? parityBits(block, 0, parity) : 0);
    long wanted = symbols & available & ~block.planned;
    if ((symbols & ~block.sourceBits()) != 0 && !canEncode(block)) {
      wanted = available;
    }
    if (nowNs < block.holdUntilNs) {
      // This request crossed the last round's repairs on the way.
      wanted &= ~block.lastCovered;
      if (Long.bitCount(symbols) <= block.lastParityCount) {
        return;
      }
    }
    if (wanted == 0) {
      return;
    }
    block.requested |= wanted;
    block.mostNeeded = Math.max(block.mostNeeded, Long.bitCount(wanted));
    if (!block.queued) {
      block.queued = true;
      block.dueNs = dueNs;
      gathering.addLast(block);
    }
  }

  /** Returns when there is something to send. */
  long dueNs() {
    if (!infos.isEmpty() || !due.isEmpty()) {
      return 0;
    }
    return gathering.isEmpty() ? Long.MAX_VALUE : gathering.getFirst().dueNs;
  }

  /** Adds up to {@code allowed} repairs that are due; returns how many. */
  int emit(Datagrams out, int allowed, Members members, long nowNs) {
    int before = out.count();
    while (!gathering.isEmpty() && gathering.getFirst().dueNs <= nowNs) {
      due.add(gathering.removeFirst());
    }
    while (out.count() - before < allowed && dueNs() <= nowNs) {
      if (infos.isEmpty()) {
        emitNext(out, due.element(), members, nowNs);
      } else {
        infos.getFirst().infoRequested = false;
        packets.putInfo(out, infos.removeFirst(), Norm.FLAG_REPAIR);
        counters.increment(Counter.REPAIRS_SENT);
      }
    }
    return out.count() - before;
  }

  private void emitNext(Datagrams out, SourceBlock block, Members members, long nowNs) {
    if (block.planned == 0) {
      // A long round would hold up a second try of the hole that a member is stuck at.
      boolean stuck = members.paused > 0 && members.backoffFactor() == 0;
      plan(block, stuck ? members.window : Long.SIZE);
    }
    block.holdUntilNs = nowNs + members.grttNs;
    int symbol = Long.numberOfTrailingZeros(block.planned);
    block.planned &= block.planned - 1;
    if (symbol < block.length && (block.held >>> symbol & 1) != 0) {
      packets.putSymbol(out, block, symbol, Norm.FLAG_REPAIR | Norm.FLAG_EXPLICIT);
      counters.increment(Counter.REPAIRS_SENT);
    } else if (symbol >= block.length && canEncode(block)) {
      packets.putSymbol(out, block, symbol, Norm.FLAG_REPAIR);
      counters.increment(Counter.PARITY_SENT);
    }
    if (block.planned == 0 && block.requested == 0) {
      block.queued = false;
      due.remove();
    }
  }

  /**
   * Fresh parity serves every receiver, whichever segments it lacks, but costs both ends a pass
   * over the block. So it goes where it was asked for, or saves packets. A receiver that asks for
   * source segments again may be unable to decode, so later rounds take it at its word.
   */
  private void plan(SourceBlock block, int most) {
    long sources = block.requested & block.sourceBits();
    long parities = block.requested & ~block.sourceBits();
    boolean substitute =
        block.rounds == 0 && (parities != 0 || Long.bitCount(sources) > block.mostNeeded);
    int fresh = substitute ? block.mostNeeded : Math.min(block.mostNeeded, Long.bitCount(parities));
    if (!canEncode(block) || block.parityUsed + fresh > parity) {
      block.planned = block.requested;
      fresh = 0;
    } else {
      block.planned = (substitute ? 0 : sources) | parityBits(block, block.parityUsed, fresh);
      block.parityUsed += fresh;
    }
    long later = fresh == 0 ? withoutLowest(block.planned, most) : 0;
    block.planned &= ~later;
    block.lastCovered = fresh == 0 ? block.planned : block.planned & block.sourceBits();
    block.lastParityCount = fresh;
    block.requested = later;
    block.mostNeeded = Long.bitCount(later);
    block.rounds++;
  }

  private static long withoutLowest(long bits, int count) {
    long rest = bits;
    for (int i = 0; i < count && rest != 0; i++) {
      rest &= rest - 1;
    }
    return rest;
  }

  private boolean canEncode(SourceBlock block) {
    return parity > 0 && block.held == block.sourceBits() && block.end() <= cache.sent();
  }

  private static long parityBits(SourceBlock block, int first, int count) {
    return SourceBlock.bits(block.length + first, block.length + first + count);
  }
}
