package io.fjm2.norm.receiver;

import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.PacketWriter;
import java.nio.ByteBuffer;

/**
 * What NORM-CC senders, such as NRL's, need from a receiver to set their rate (RFC 5740, 5.5.2.2).
 * Our own senders go by the progress extension instead.
 */
final class RateReport {
  private static final double LOSS_WEIGHT = 1.0 / 256;

  private double loss;
  private long bytes;
  private int packetSize = 1;
  private long sinceNs;
  private double bytesPerSecond;

  void onPacket(NormPacket packet, boolean afterGap) {
    // A run of lost packets is one loss event.
    loss += ((afterGap ? 1 : 0) - loss) * LOSS_WEIGHT;
    bytes += packet.buffer.remaining();
    packetSize = Math.max(packetSize, packet.buffer.remaining());
  }

  void onProbe(long nowNs) {
    if (nowNs > sinceNs) {
      bytesPerSecond = 1e9 * bytes / (nowNs - sinceNs);
      bytes = 0;
      sinceNs = nowNs;
    }
  }

  void put(PacketWriter writer, ByteBuffer out, int probeSequence, long rttNs) {
    if (loss == 0) {
      writer.rateFeedback(out, probeSequence, Norm.CC_FLAG_START, rttNs, 0, 2 * bytesPerSecond);
      return;
    }
    double denominator =
        Math.sqrt(2 * loss / 3) + 12 * Math.sqrt(3 * loss / 8) * loss * (1 + 32 * loss * loss);
    writer.rateFeedback(
        out, probeSequence, 0, rttNs, loss, 1e9 * packetSize / (rttNs * denominator));
  }
}
