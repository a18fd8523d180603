package io.fjm2.norm.sender;

import static java.util.Objects.requireNonNull;

import io.fjm2.norm.fec.ReedSolomon;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.SymbolId;
import java.nio.ByteBuffer;

/** Turns cached segments into NORM_DATA and NORM_INFO messages, making parity on demand. */
final class DataPackets {
  private final PacketWriter writer;
  private final SymbolId id = new SymbolId();
  private final ReedSolomon code = new ReedSolomon();
  private final byte[] parity;

  DataPackets(PacketWriter writer, int datagramSize) {
    this.writer = writer;
    parity = new byte[datagramSize];
  }

  void putSymbol(Datagrams out, SourceBlock block, int symbol, int flags) {
    TransportObject object = block.object;
    ByteBuffer buffer = out.buffer();
    id.set(object.fti.scheme(), object.id, block.number, block.length, symbol);
    writer.data(buffer, object.flags() | flags, id);
    writer.fti(buffer, object.fti);
    writer.endHeader(buffer);
    if (symbol < block.length) {
      NormDataMessage segment = block.segment(symbol);
      buffer.put(segment.payload, 0, segment.length);
    } else {
      buffer.put(parity, 0, encode(block, symbol));
    }
    out.end();
  }

  void putInfo(Datagrams out, TransportObject object, int flags) {
    ByteBuffer buffer = out.buffer();
    writer.info(buffer, object.flags() | flags, object.fti.scheme(), object.id);
    writer.fti(buffer, object.fti);
    writer.endHeader(buffer);
    buffer.put(requireNonNull(object.info));
    out.end();
  }

  /** Returns the parity's length: that of the block's longest payload, as in NRL. */
  private int encode(SourceBlock block, int symbol) {
    int longest = 0;
    for (int i = 0; i < block.length; i++) {
      longest = Math.max(longest, block.segment(i).length);
    }
    int size = (longest + 7) & ~7;
    code.begin(block.length, SenderSettings.BLOCK_LENGTH);
    for (int i = 0; i < block.length; i++) {
      code.know(i, block.segment(i).padded(size));
    }
    code.compute(symbol, parity, size);
    return longest;
  }
}
