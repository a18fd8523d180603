package io.fjm2.norm.domain;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.seal.Seal;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** The guard of a node without a key, which only notices nodes that have one. */
public final class NoKey implements Guard {
  private final DatagramSink out;
  private final Counters counters;
  private final Refusals refusals;

  public NoKey(DatagramSink out, Counters counters, ThrottledLog log, NetworkObserver observer) {
    this.out = out;
    this.counters = counters;
    refusals = new Refusals(out, log, observer);
  }

  @Override
  public int roomIn(int bytes) {
    return bytes;
  }

  @Override
  public DatagramSink datagrams() {
    return out;
  }

  @Override
  public BatchSink batches(BatchSink sink) {
    return sink;
  }

  @Override
  public PacketHandler before(PacketHandler next, boolean byGroup) {
    return new PacketHandler() {
      @Override
      public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
        if (Seal.isSealed(datagram)) {
          counters.increment(Counter.UNAUTHENTIC_DATAGRAMS);
          refusals.refuse(KeyMismatch.WE_HAVE_NONE, datagram, from, byGroup, nowNs);
        } else {
          next.onDatagram(datagram, from, nowNs);
        }
      }

      @Override
      public long poll() {
        return next.poll();
      }
    };
  }
}
