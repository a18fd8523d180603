package io.fjm2.norm.sender;

import static java.util.Objects.requireNonNull;

import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.RepairRequestReader;
import org.jspecify.annotations.Nullable;

/** Turns one NACK into requests on the blocks of the cache. */
final class NackReader {
  private static final int MAX_OBJECT_RANGE = 256;

  /** One NACK can cause no more work than this, whatever ranges it names. */
  private static final int MAX_BLOCKS = 2 * SenderSettings.MAX_WINDOW / SenderSettings.BLOCK_LENGTH;

  private final RepairRequestReader requests = new RepairRequestReader();
  private final RepairCache cache;
  private final Repairs repairs;
  private @Nullable SourceBlock block;
  private long symbols;
  private int blocksLeft;
  private long floor;
  private long dueNs;
  private long nowNs;

  /** How many symbols the last NACK asked for. */
  int symbolCount;

  /** Whether it asked for something that is no longer held. */
  boolean askedForExpired;

  NackReader(RepairCache cache, Repairs repairs) {
    this.cache = cache;
    this.repairs = repairs;
  }

  /** Reads a NACK, ignoring blocks that end at or before {@code floor}. */
  void read(NormPacket nack, long floor, long dueNs, long nowNs) {
    this.floor = floor;
    this.dueNs = dueNs;
    this.nowNs = nowNs;
    symbolCount = 0;
    askedForExpired = false;
    blocksLeft = MAX_BLOCKS;
    requests.reset(nack);
    while (blocksLeft > 0 && requests.next()) {
      int objects =
          Math.min(
              MAX_OBJECT_RANGE, ((requests.last.objectId - requests.first.objectId) & 0xFFFF) + 1);
      for (int i = 0; i < objects; i++) {
        TransportObject object = cache.object(requests.first.objectId + i);
        if (object == null) {
          askedForExpired = true;
        } else if (object.base < cache.sent()) {
          readRequest(object);
        }
      }
    }
    finishBlock();
  }

  private void readRequest(TransportObject object) {
    if ((requests.flags & (Norm.NACK_INFO | Norm.NACK_OBJECT)) != 0) {
      repairs.requestInfo(object);
    }
    long first = object.unwrap(requests.first.block, cache.sent());
    if ((requests.flags & Norm.NACK_OBJECT) != 0) {
      SourceBlock oldest = cache.oldest();
      boolean isOldest = oldest != null && oldest.object == object;
      // For a stream, one block tells the receiver enough to ask precisely.
      long from = isOldest ? requireNonNull(oldest).number : 0;
      askedForExpired |= from > 0;
      addBlocks(object, from, object.partition.isStream() ? from : Long.MAX_VALUE);
    } else if ((requests.flags & Norm.NACK_BLOCK) != 0) {
      addBlocks(object, first, object.unwrap(requests.last.block, cache.sent()));
    } else if ((requests.flags & Norm.NACK_SEGMENT) != 0) {
      int from = requests.isErasureCount ? object.partition.length(first) : requests.first.symbol;
      int to = requests.isErasureCount ? from + requests.first.symbol : requests.last.symbol + 1;
      add(object, first, SourceBlock.bits(from, Math.min(Long.SIZE, to)));
    }
  }

  private void addBlocks(TransportObject object, long first, long last) {
    long sentSegments = Math.min(object.partition.segments(), cache.sent() - object.base);
    long lastSent = Math.min(last, object.partition.blockOf(sentSegments - 1));
    for (long number = first; number <= lastSent && blocksLeft > 0; number++) {
      add(object, number, SourceBlock.bits(0, object.partition.length(number)));
    }
  }

  private void add(TransportObject object, long number, long bits) {
    SourceBlock found = cache.block(object, number);
    if (found != block || found == null) {
      finishBlock();
      blocksLeft--;
      block = found;
    }
    askedForExpired |= found == null;
    symbols |= bits;
  }

  private void finishBlock() {
    if (block != null && block.end() > floor) {
      symbolCount += Long.bitCount(symbols);
      repairs.request(block, symbols, dueNs, nowNs);
    }
    block = null;
    symbols = 0;
  }
}
