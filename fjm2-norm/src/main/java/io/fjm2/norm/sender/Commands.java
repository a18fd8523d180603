package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.SymbolId;
import java.nio.ByteBuffer;

/** Writes a sender's commands: probes, FLUSH, SQUELCH and EOT. */
final class Commands {
  /** Keeps every time that we send above zero, which means "no probe heard". */
  private static final long EPOCH_US = SECONDS.toMicros(1);

  private final PacketWriter writer;
  private final Counters counters;
  private final int datagramSize;
  private final SymbolId id = new SymbolId();
  private int probeSequence;
  private int nextListed;

  Commands(PacketWriter writer, int datagramSize, Counters counters) {
    this.writer = writer;
    this.datagramSize = datagramSize;
    this.counters = counters;
  }

  int probeSequence() {
    return probeSequence;
  }

  /** Returns the round trip that feedback shows, or a negative number if it shows none. */
  static long roundTripNs(NormPacket feedback, long nowNs) {
    long sentUs = feedback.timeUs - EPOCH_US;
    return sentUs < 0 || sentUs > nowNs / 1000 ? -1 : nowNs - sentUs * 1000;
  }

  /** With a rate above 0, every receiver is asked to answer (RFC 5740, section 5.5.1). */
  void putProbe(Datagrams out, double bytesPerSecond, long nowNs) {
    writer.probe(out.buffer(), ++probeSequence, EPOCH_US + nowNs / 1000);
    if (bytesPerSecond > 0) {
      writer.sendRate(out.buffer(), bytesPerSecond);
    }
    finish(out);
    counters.increment(Counter.PROBES_SENT);
  }

  /**
   * Names the last segment sent and the members that owe an ACK, in as many datagrams as needed.
   */
  void putFlush(Datagrams out, TransportObject object, long sent, Members members) {
    object.identify(sent - 1, id);
    ByteBuffer buffer = out.buffer();
    int left = members.all.size();
    do {
      int end = buffer.position() + datagramSize - Norm.DATA_OVERHEAD_BYTES;
      writer.command(buffer, Norm.CMD_FLUSH, id);
      writer.endHeader(buffer);
      for (; left > 0 && buffer.position() + Integer.BYTES <= end; left--) {
        nextListed = (nextListed + 1) % members.all.size();
        Member member = members.all.get(nextListed);
        if (!member.hasConfirmed(sent)) {
          buffer.putInt(member.nodeId);
        }
      }
      out.end();
      counters.increment(Counter.FLUSHES_SENT);
    } while (left > 0 && out.hasRoom(datagramSize));
  }

  /** Tells everyone that nothing before this position can be repaired. */
  void putSquelch(Datagrams out, TransportObject object, long position) {
    object.identify(position, id);
    writer.command(out.buffer(), Norm.CMD_SQUELCH, id);
    finish(out);
    counters.increment(Counter.SQUELCHES_SENT);
  }

  /** Tells one node that it is owed nothing before this position of the stream. */
  void putSkip(Datagrams out, TransportObject stream, long position, int nodeId) {
    stream.identify(position, id);
    writer.command(out.buffer(), Norm.CMD_APPLICATION);
    writer.skip(out.buffer(), nodeId, id);
    writer.fti(out.buffer(), stream.fti);
    finish(out);
    counters.increment(Counter.SQUELCHES_SENT);
  }

  void putEnd(Datagrams out) {
    writer.command(out.buffer(), Norm.CMD_EOT);
    finish(out);
  }

  private void finish(Datagrams out) {
    writer.endHeader(out.buffer());
    out.end();
  }
}
