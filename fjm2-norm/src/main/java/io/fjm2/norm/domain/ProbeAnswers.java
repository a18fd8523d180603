package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.wire.Probe;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** Answers a doctor's probes, never with more bytes than they had, and passes on all else. */
public final class ProbeAnswers implements PacketHandler {
  private final Allowance answers = new Allowance(MILLISECONDS.toNanos(4), 128);
  private final PacketHandler next;
  private final DatagramSink out;
  private final int datagramSize;
  private final boolean mesh;

  public ProbeAnswers(PacketHandler next, DatagramSink out, int datagramSize, boolean mesh) {
    this.next = next;
    this.out = out;
    this.datagramSize = datagramSize;
    this.mesh = mesh;
  }

  @Override
  public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    Probe probe = Probe.read(datagram);
    if (probe == null) {
      next.onDatagram(datagram, from, nowNs);
      return;
    }
    if (!probe.answer() && answers.take(nowNs)) {
      boolean byGroup = probe.answerByGroup() && !mesh;
      // Only a mesh has checked that the source address is not forged.
      int length = byGroup || mesh ? Math.min(datagram.remaining(), datagramSize) : Probe.MIN_BYTES;
      Probe answer =
          new Probe(true, probe.askedByGroup(), byGroup, probe.asker(), probe.size(), datagramSize);
      out.send(answer.toDatagram(length), byGroup ? null : from);
    }
    next.onProbe(probe, datagram, from);
  }

  @Override
  public long poll() {
    return next.poll();
  }
}
