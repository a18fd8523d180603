package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** Steps through a NACK's payload (RFC 5740, section 4.3.1), giving every request as a range. */
public final class RepairRequestReader {
  public int flags;
  public final SymbolId first = new SymbolId();
  public final SymbolId last = new SymbolId();

  /** If set, the symbol is not an id but the number of erasures in the block. */
  public boolean isErasureCount;

  private ByteBuffer in = ByteBuffer.allocate(0);
  private int at;
  private int requestEnd;
  private int end;
  private int form;

  public void reset(NormPacket nack) {
    in = nack.buffer;
    at = nack.payloadAt;
    requestEnd = at;
    end = at + nack.payloadLength;
  }

  /** Moves to the next range; false at the end, or where the payload stops making sense. */
  public boolean next() {
    while (at == requestEnd) {
      if (at + 4 > end) {
        return false;
      }
      form = in.get(at);
      flags = in.get(at + 1);
      requestEnd = Math.min(end, at + 4 + in.getChar(at + 2));
      at += 4;
    }
    isErasureCount = form == Norm.FORM_ERASURES;
    if (form < Norm.FORM_ITEMS || form > Norm.FORM_ERASURES || !read(first)) {
      return false;
    }
    last.set(first);
    return form != Norm.FORM_RANGES || read(last);
  }

  private boolean read(SymbolId id) {
    int size = id.readItem(in, at, requestEnd);
    at += size;
    return size > 0;
  }
}
