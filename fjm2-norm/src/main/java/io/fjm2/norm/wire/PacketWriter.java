package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/**
 * Writes the headers of one node's NORM messages at a buffer's position. A message is begun by one
 * of the methods named after a type, then takes extensions, then {@link #endHeader}; its payload is
 * the caller's to append.
 */
public final class PacketWriter {
  private final int sourceId;
  private final int instanceId;
  private int sequence;
  private int timing;
  private int start;

  public PacketWriter(int sourceId, int instanceId) {
    this.sourceId = sourceId;
    this.instanceId = instanceId;
  }

  /** Sets what the sender's messages advertise from now on. */
  public void advertise(long grttNs, int backoffFactor, int groupSize) {
    timing =
        Quantized.rttCode(grttNs) << 8 | backoffFactor << 4 | Quantized.groupSizeCode(groupSize);
  }

  public void data(ByteBuffer out, int flags, SymbolId id) {
    fromSender(out, Norm.DATA);
    id.putAfter(flags, out);
  }

  /** Adds {@link Norm#FLAG_CONFIRM} to the message written last, which must be DATA. */
  public void askToConfirm(ByteBuffer out) {
    out.put(start + 12, (byte) (out.get(start + 12) | Norm.FLAG_CONFIRM));
  }

  public void info(ByteBuffer out, int flags, FecScheme scheme, int objectId) {
    fromSender(out, Norm.INFO);
    out.putInt(flags << 24 | scheme.id << 16 | (objectId & 0xFFFF));
  }

  /** Begins a FLUSH or a SQUELCH. */
  public void command(ByteBuffer out, int command, SymbolId id) {
    fromSender(out, Norm.CMD);
    id.putAfter(command, out);
  }

  /** Begins an EOT or an application command. */
  public void command(ByteBuffer out, int command) {
    fromSender(out, Norm.CMD);
    out.putInt(command << 24);
  }

  public void probe(ByteBuffer out, int probeSequence, long timeUs) {
    fromSender(out, Norm.CMD);
    out.putInt(Norm.CMD_CC << 24 | (probeSequence & 0xFFFF));
    putTime(out, timeUs);
  }

  /** Begins a NACK (with {@code ackType} 0) or an ACK. */
  public void feedback(ByteBuffer out, int ackType, int serverId, int serverInstance, long echoUs) {
    begin(out, ackType == 0 ? Norm.NACK : Norm.ACK);
    out.putInt(serverId).putInt(serverInstance << 16 | ackType << 8);
    putTime(out, echoUs);
  }

  public void fti(ByteBuffer out, Fti fti) {
    fti.put(out);
  }

  public void progress(ByteBuffer out, Progress progress) {
    progress.put(out);
  }

  public void skip(ByteBuffer out, int nodeId, SymbolId id) {
    out.putInt(Norm.EXT_SKIP << 24 | (3 + id.scheme.payloadIdBytes / 4) << 16).putInt(nodeId);
    id.putItem(out);
  }

  public void sendRate(ByteBuffer out, double bytesPerSecond) {
    out.putInt(Norm.EXT_RATE << 24 | Quantized.rateCode(bytesPerSecond));
  }

  /** Writes EXT_CC (RFC 5740, section 4.2.3.5). */
  public void rateFeedback(
      ByteBuffer out,
      int probeSequence,
      int flags,
      long rttNs,
      double loss,
      double bytesPerSecond) {
    out.putInt(Norm.EXT_CC << 24 | 3 << 16 | probeSequence);
    out.putInt(flags << 24 | Quantized.rttCode(rttNs) << 16 | (int) (loss * 65_535));
    out.putInt(Quantized.rateCode(bytesPerSecond) << 16);
  }

  public void endHeader(ByteBuffer out) {
    out.put(start + 1, (byte) ((out.position() - start) / 4));
  }

  /** Appends the payload of an ACK(FLUSH). */
  public void watermark(ByteBuffer out, SymbolId id) {
    id.putItem(out);
  }

  private void fromSender(ByteBuffer out, int type) {
    begin(out, type);
    out.putInt(instanceId << 16 | timing);
  }

  private void begin(ByteBuffer out, int type) {
    start = out.position();
    out.putInt(Norm.VERSION << 28 | type << 24 | (sequence++ & 0xFFFF)).putInt(sourceId);
  }

  private static void putTime(ByteBuffer out, long timeUs) {
    out.putInt((int) (timeUs / 1_000_000)).putInt((int) (timeUs % 1_000_000));
  }
}
