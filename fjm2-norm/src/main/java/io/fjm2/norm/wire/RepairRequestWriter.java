package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** Builds a NACK's payload, putting neighbours of one form and level under one request header. */
public final class RepairRequestWriter {
  private static final int LARGEST_ADDITION = 4 + 2 * 12;

  private final ByteBuffer out;
  private final SymbolId id = new SymbolId();
  private int maxBytes;
  private int headerAt;
  private int formAndFlags;

  public RepairRequestWriter(int capacity) {
    out = ByteBuffer.allocate(capacity);
  }

  /** Starts a payload of at most {@code segmentSize} bytes, though one request always fits. */
  public void reset(int segmentSize) {
    out.clear();
    maxBytes = Math.max(LARGEST_ADDITION, Math.min(segmentSize, out.capacity()));
    formAndFlags = 0;
  }

  public boolean isEmpty() {
    return out.position() == 0;
  }

  public boolean hasRoom() {
    return out.position() + LARGEST_ADDITION <= maxBytes;
  }

  /** Asks for the symbols from {@code first} to {@code last} of one block. */
  public void symbols(
      FecScheme scheme, int objectId, long block, int blockLength, int first, int last) {
    id.set(scheme, objectId, block, blockLength, first);
    add(first == last ? Norm.FORM_ITEMS : Norm.FORM_RANGES, Norm.NACK_SEGMENT);
    if (first != last) {
      id.symbol = last;
      add(Norm.FORM_RANGES, Norm.NACK_SEGMENT);
    }
  }

  /** Asks for a whole block, a whole object or an object's INFO, as {@code flags} says. */
  public void whole(int flags, FecScheme scheme, int objectId, long block, int blockLength) {
    id.set(scheme, objectId, block, blockLength, 0);
    add(Norm.FORM_ITEMS, flags);
  }

  public void appendTo(ByteBuffer nack) {
    nack.put(out.array(), 0, out.position());
  }

  private void add(int form, int flags) {
    if (formAndFlags != (form << 8 | flags)) {
      formAndFlags = form << 8 | flags;
      headerAt = out.position();
      out.putInt(formAndFlags << 16);
    }
    id.putItem(out);
    out.putChar(headerAt + 2, (char) (out.position() - headerAt - 4));
  }
}
