package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** Names one symbol of one object, as commands, ACKs and repair requests do. Reused. */
public final class SymbolId {
  public FecScheme scheme = FecScheme.SMALL_BLOCK;
  public int objectId;

  /** Once read, only as wide as on the wire: see {@link FecScheme#unwrap}. */
  public long block;

  public int blockLength;
  public int symbol;

  public void set(FecScheme scheme, int objectId, long block, int blockLength, int symbol) {
    this.scheme = scheme;
    this.objectId = objectId & 0xFFFF;
    this.block = block;
    this.blockLength = blockLength;
    this.symbol = symbol;
  }

  public void set(SymbolId other) {
    set(other.scheme, other.objectId, other.block, other.blockLength, other.symbol);
  }

  public boolean sameAs(SymbolId other) {
    return objectId == other.objectId && block == other.block && symbol == other.symbol;
  }

  /** Reads the object id and the payload id, which follow two other bytes at {@code at}. */
  void read(FecScheme scheme, ByteBuffer in, int at) {
    int length = scheme == FecScheme.SMALL_BLOCK ? in.getChar(at + 8) : 0;
    set(scheme, in.getChar(at + 2), scheme.block(in, at + 4), length, scheme.symbol(in, at + 4));
  }

  /** Reads a repair request item (RFC 5740, figure 19); returns its size, or 0 if it is bad. */
  int readItem(ByteBuffer in, int at, int end) {
    FecScheme itemScheme = at < end ? FecScheme.withId(in.get(at) & 0xFF) : null;
    if (itemScheme == null || at + 4 + itemScheme.payloadIdBytes > end) {
      return 0;
    }
    read(itemScheme, in, at);
    return 4 + itemScheme.payloadIdBytes;
  }

  /** Writes the form used in sender messages, whose first byte is the flags or the sub-type. */
  void putAfter(int firstByte, ByteBuffer out) {
    out.putInt(firstByte << 24 | scheme.id << 16 | objectId);
    scheme.putPayloadId(out, block, blockLength, symbol);
  }

  void putItem(ByteBuffer out) {
    out.putInt(scheme.id << 24 | objectId);
    scheme.putPayloadId(out, block, blockLength, symbol);
  }
}
