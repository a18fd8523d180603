package io.fjm2.norm.receiver;

import io.fjm2.api.Counters;
import io.fjm2.norm.fec.ReedSolomon;
import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.Progress;
import io.fjm2.norm.wire.RepairRequestReader;
import io.fjm2.norm.wire.RepairRequestWriter;
import io.fjm2.norm.wire.SegmentPool;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;

/** What the state of all senders shares within one receiver: scratch space, and a memory limit. */
final class ReceiverContext {
  static final int MAX_SEGMENT_SIZE = 16_384;

  private static final long MEMORY_LIMIT =
      Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 12);

  final ReceiverSettings settings;
  final RandomGenerator random;
  final DatagramSink output;
  final Counters counters;
  final SegmentPool pool = new SegmentPool();
  final ReedSolomon code = new ReedSolomon();
  final NormDataMessage[] spentParity = new NormDataMessage[ReedSolomon.MAX_SYMBOLS];
  final PacketWriter writer;
  final RepairRequestWriter requests = new RepairRequestWriter(MAX_SEGMENT_SIZE);
  final RepairRequestReader overheard = new RepairRequestReader();
  final Progress progress = new Progress();
  final ByteBuffer datagram = ByteBuffer.allocate(2 * MAX_SEGMENT_SIZE);

  /** How many senders now share the socket buffer. */
  int activeSenders = 1;

  /** Memory held apart from segments: rings, and the bytes of unfinished objects. */
  long otherBytes;

  ReceiverContext(
      ReceiverSettings settings, RandomGenerator random, DatagramSink output, Counters counters) {
    this.settings = settings;
    this.random = random;
    this.output = output;
    this.counters = counters;
    writer = new PacketWriter(settings.nodeId(), 0);
  }

  /**
   * Says whether more memory may be taken. Half is kept from senders that have yet to deliver much,
   * so that invented ones cannot crowd out real ones; and there is room beyond the limit for the
   * block that a sender's delivery waits on.
   */
  boolean admits(boolean proven, boolean awaited) {
    long limit = proven ? MEMORY_LIMIT : MEMORY_LIMIT / 2;
    long beyond = !awaited ? 0 : proven ? 4L * settings.maxObjectSize() + limit : limit / 2;
    return pool.takenBytes() + otherBytes < limit + beyond;
  }

  /** Returns how many datagrams one sender may have waiting in the socket buffer. */
  int socketWindow(int segmentSize) {
    // Linux charges for a power-of-two buffer and its bookkeeping, not for the datagram.
    int charge = 2 * Integer.highestOneBit(segmentSize + 512) + 256;
    // It may go on charging for a quarter of the buffer after that was read, and commands need
    // room.
    return Math.max(2, settings.socketBufferBytes() / charge * 5 / 8 / activeSenders);
  }
}
