package io.fjm2.norm.sender;

import static java.util.Objects.requireNonNull;

import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.SegmentPool;
import org.jspecify.annotations.Nullable;

/** One FEC block in the repair cache, with the repairs asked of it. Pooled. */
final class SourceBlock {
  final @Nullable NormDataMessage[] segments = new NormDataMessage[SenderSettings.BLOCK_LENGTH];
  TransportObject object;
  long number;
  long start;
  int length;

  /** A bit for each segment that is held. */
  long held;

  /** A bit for each symbol that receivers have asked for since the last round of repairs. */
  long requested;

  /** The most symbols that any one of them needs. */
  int mostNeeded;

  /** A bit for each symbol that is yet to be sent in this round. */
  long planned;

  boolean queued;
  long dueNs;

  /** What the last round covered, and until when that answers new requests too. */
  long lastCovered;

  int lastParityCount;
  long holdUntilNs;
  int rounds;
  int parityUsed;

  SourceBlock(TransportObject object) {
    this.object = object;
  }

  /** Returns a long with the bits from {@code from} up to, but without, {@code to}. */
  static long bits(int from, int to) {
    return from >= to ? 0 : (-1L >>> (Long.SIZE - (to - from))) << from;
  }

  void reset(TransportObject owner, long blockNumber) {
    object = owner;
    number = blockNumber;
    start = owner.position(blockNumber, 0);
    length = owner.partition.length(blockNumber);
    holdUntilNs = 0;
    rounds = 0;
    parityUsed = 0;
  }

  long key() {
    return object.baseKey + number;
  }

  long end() {
    return start + length;
  }

  long sourceBits() {
    return bits(0, length);
  }

  NormDataMessage segment(int symbol) {
    return requireNonNull(segments[symbol]);
  }

  void keepOnly(long wanted, SegmentPool pool) {
    for (long unwanted = held & ~wanted; unwanted != 0; unwanted &= unwanted - 1) {
      int symbol = Long.numberOfTrailingZeros(unwanted);
      pool.give(segment(symbol));
      segments[symbol] = null;
    }
    held &= wanted;
  }
}
