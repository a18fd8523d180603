package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** A receiver's state in a stream, as our private extension carries it. Reused. */
public final class Progress {
  /** How many datagrams from this sender the receiver's socket buffer can hold. */
  public int window;

  /** With {@link #symbol}, the first segment that the receiver lacks. */
  public long block;

  public int symbol;

  /** How many segments from that one on it knows to have been sent. */
  public int ahead;

  /** How many first transmissions it has missed, modulo 2^16. */
  public int missed;

  static final int WORDS = 4;

  void put(ByteBuffer out) {
    out.putInt(Norm.EXT_PROGRESS << 24 | WORDS << 16 | Math.min(window, 0xFFFF));
    out.putInt((int) block).putInt(symbol << 16 | (missed & 0xFFFF)).putInt(ahead);
  }

  void read(ByteBuffer in, int at) {
    window = in.getChar(at + 2);
    block = Integer.toUnsignedLong(in.getInt(at + 4));
    symbol = in.getChar(at + 8);
    missed = in.getChar(at + 10);
    ahead = in.getInt(at + 12) & Integer.MAX_VALUE;
  }
}
