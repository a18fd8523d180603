package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.Partition;
import io.fjm2.norm.wire.SymbolId;
import org.jspecify.annotations.Nullable;

/** A stream or a data object, and where it lies among the sender's positions. */
final class TransportObject {
  final int id;
  final Fti fti;
  final Partition partition;
  final byte @Nullable [] info;

  /** The sender's position of this object's segment 0. */
  final long base;

  /** The cache's key for this object's block 0. */
  final long baseKey;

  boolean infoRequested;

  TransportObject(
      int id, Fti fti, Partition partition, byte @Nullable [] info, long base, long baseKey) {
    this.id = id & 0xFFFF;
    this.fti = fti;
    this.partition = partition;
    this.info = info;
    this.base = base;
    this.baseKey = baseKey;
  }

  int flags() {
    return (partition.isStream() ? Norm.FLAG_STREAM : 0) | (info == null ? 0 : Norm.FLAG_INFO);
  }

  /** Returns the full number of a block that a receiver names, given the sender's position. */
  long unwrap(long blockOnWire, long position) {
    return partition.isStream()
        ? fti.scheme().unwrap(blockOnWire, partition.blockOf(position - base))
        : blockOnWire;
  }

  long position(long block, int symbol) {
    return base + partition.start(block) + symbol;
  }

  void identify(long position, SymbolId id) {
    long block = partition.blockOf(position - base);
    id.set(
        fti.scheme(),
        this.id,
        block,
        partition.length(block),
        (int) (position - position(block, 0)));
  }
}
