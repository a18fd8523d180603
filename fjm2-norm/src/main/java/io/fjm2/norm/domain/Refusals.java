package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.seal.Seal;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** Tells people, on both sides, of a node whose key is not ours. For the event loop only. */
final class Refusals {
  private static final int NOTICE_BYTES = 1;

  /** Even the text of a warning is too dear to make for each datagram of a flood. */
  private final Allowance reports = new Allowance(MILLISECONDS.toNanos(20), 64);

  private final DatagramSink out;
  private final ThrottledLog log;
  private final NetworkObserver observer;

  /** Takes the sink that seals as this node does, if it does. */
  Refusals(DatagramSink out, ThrottledLog log, NetworkObserver observer) {
    this.out = out;
    this.log = log;
    this.observer = observer;
  }

  void refuse(
      KeyMismatch mismatch,
      ByteBuffer datagram,
      InetSocketAddress from,
      boolean byGroup,
      long nowNs) {
    if (!reports.take(nowNs)) {
      return;
    }
    String host = NetUtil.toAddressString(from.getAddress());
    log.warn("key " + host, mismatch.describe(host) + " " + mismatch.remedy());
    observer.onKeyMismatch(from, mismatch);
    // A node that called us would otherwise hear nothing. The notice is too short to be answered.
    if (!byGroup && datagram.remaining() > Seal.OVERHEAD_BYTES + NOTICE_BYTES) {
      out.send(ByteBuffer.allocate(NOTICE_BYTES), from);
    }
  }
}
