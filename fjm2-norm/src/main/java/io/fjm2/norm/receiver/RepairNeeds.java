package io.fjm2.norm.receiver;

import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.Partition;
import io.fjm2.norm.wire.RepairRequestReader;
import io.fjm2.norm.wire.RepairRequestWriter;

/**
 * Works out what to ask of one sender. The hold-off is kept for each hole rather than for the
 * sender, so a new loss never waits for the repair of an old one.
 */
final class RepairNeeds {
  private final RepairRequestWriter requests;
  private final RepairRequestReader overheard;
  private boolean preferParity;
  private boolean proven;
  private long nowNs;
  private long holdUntilNs;
  private int budget;

  /** After a pass, when the first need that is being held off may be asked for again. */
  long retryAtNs;

  RepairNeeds(ReceiverContext context) {
    requests = context.requests;
    overheard = context.overheard;
  }

  /** Starts a pass that asks for at most {@code budget} segments. */
  void begin(
      int segmentSize,
      int budget,
      boolean preferParity,
      boolean proven,
      long holdUntilNs,
      long nowNs) {
    requests.reset(segmentSize);
    this.budget = budget;
    this.preferParity = preferParity;
    this.proven = proven;
    this.holdUntilNs = holdUntilNs;
    this.nowNs = nowNs;
    retryAtNs = Long.MAX_VALUE;
  }

  /** Asks for an object of which nothing has come; returns its new hold-off. */
  long askForObject(FecScheme scheme, int objectId, long heldUntilNs) {
    if (!isDue(heldUntilNs)) {
      return heldUntilNs;
    }
    requests.whole(Norm.NACK_OBJECT, scheme, objectId, 0, 0);
    return holdUntilNs;
  }

  /** Asks for an object's holes before {@code end}. */
  void askForHoles(Reassembly object, long end) {
    if (object.awaitsInfo && isDue(object.infoHoldUntilNs)) {
      requests.whole(Norm.NACK_INFO, object.fti.scheme(), object.objectId, 0, 0);
      object.infoHoldUntilNs = holdUntilNs;
    }
    Partition partition = object.partition;
    for (long block = partition.blockOf(object.next);
        !object.hasEnded() && partition.start(block) < end;
        block++) {
      if (budget <= 0
          || !requests.hasRoom()
          || !object.ring.reach(partition.start(block + 1), proven)) {
        retryAtNs = Math.min(retryAtNs, holdUntilNs);
        return;
      }
      // If the block has ended since it was flushed, parity can serve after all.
      long blockEnd = partition.start(block + 1);
      askWithin(
          object,
          block,
          preferParity && object.heard >= blockEnd ? blockEnd : Math.min(end, blockEnd));
    }
  }

  private void askWithin(Reassembly object, long block, long end) {
    long start = object.partition.start(block);
    int length = object.partition.length(block);
    int holes = 0;
    int due = 0;
    for (long at = Math.max(start, object.next); at < end; at++) {
      if (object.ring.get(at) == null) {
        holes++;
        due += isDue(object.ring.holdUntilNs(at)) ? 1 : 0;
      }
    }
    budget -= holes;
    if (due == 0) {
      return;
    }
    if (due == length) {
      requests.whole(Norm.NACK_BLOCK, object.fti.scheme(), object.objectId, block, length);
      hold(object, start, end, holdUntilNs);
    } else if (preferParity
        && end == start + length
        && object.canDecode(block)
        && askForParity(object, block, holes)) {
      hold(object, start, end, holdUntilNs);
    } else {
      askForSources(object, block, end);
    }
  }

  /** Asks for the lowest parity ids not held (RFC 5740, 5.3), if there are enough of them. */
  private boolean askForParity(Reassembly object, long block, int holes) {
    int length = object.partition.length(block);
    int lacked = 0;
    int end = 0;
    for (; end < object.fti.parity() && lacked < holes; end++) {
      lacked += object.holdsParity(block, end) ? 0 : 1;
    }
    for (int first = 0; lacked == holes && first < end && requests.hasRoom(); first++) {
      int last = first;
      if (!object.holdsParity(block, first)) {
        while (last + 1 < end && !object.holdsParity(block, last + 1)) {
          last++;
        }
        requests.symbols(
            object.fti.scheme(), object.objectId, block, length, length + first, length + last);
      }
      first = last;
    }
    return lacked == holes;
  }

  private void askForSources(Reassembly object, long block, long end) {
    long start = object.partition.start(block);
    long at = Math.max(start, object.next);
    while (at < end && requests.hasRoom()) {
      long first = at;
      while (at < end && object.ring.get(at) == null && object.ring.holdUntilNs(at) <= nowNs) {
        object.ring.hold(at++, holdUntilNs);
      }
      if (at > first) {
        requests.symbols(
            object.fti.scheme(),
            object.objectId,
            block,
            object.partition.length(block),
            (int) (first - start),
            (int) (at - 1 - start));
      }
      at++;
    }
  }

  private boolean isDue(long heldUntilNs) {
    boolean due = heldUntilNs <= nowNs && requests.hasRoom();
    retryAtNs = Math.min(retryAtNs, heldUntilNs <= nowNs ? holdUntilNs : heldUntilNs);
    return due;
  }

  /** Holds off the holes that the range now in {@code overheard}, another's request, will fill. */
  void suppress(Reassembly object, long untilNs) {
    Partition partition = object.partition;
    long block = object.block(overheard.first);
    long start = partition.start(block);
    long end = partition.start(block + 1);
    if ((overheard.flags & Norm.NACK_BLOCK) != 0) {
      hold(object, start, partition.start(object.block(overheard.last) + 1), untilNs);
    } else if ((overheard.flags & Norm.NACK_SEGMENT) == 0 || overheard.isErasureCount) {
      return;
    } else if (overheard.first.symbol < partition.length(block)) {
      hold(
          object,
          start + overheard.first.symbol,
          Math.min(end, start + overheard.last.symbol + 1),
          untilNs);
    } else if (object.canDecode(block)
        && end <= object.ring.end()
        && holes(object, start, end) <= overheard.last.symbol - overheard.first.symbol + 1) {
      hold(object, start, end, untilNs);
    }
  }

  private static int holes(Reassembly object, long start, long end) {
    int holes = 0;
    for (long at = Math.max(start, object.next); at < end; at++) {
      holes += object.ring.get(at) == null ? 1 : 0;
    }
    return holes;
  }

  private static void hold(Reassembly object, long start, long end, long untilNs) {
    for (long at = Math.max(start, object.next); at < Math.min(end, object.ring.end()); at++) {
      object.ring.hold(at, untilNs);
    }
  }
}
