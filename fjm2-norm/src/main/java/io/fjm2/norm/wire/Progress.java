package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** How a receiver is getting on with a sender, as our private extension carries it. Reused. */
public final class Progress {
  static final int WORDS = 4;

  private static final int IN_STREAM = 1;
  private static final int LACKING = 2;

  /** How many datagrams from this sender the receiver's socket buffer can hold. */
  public int window;

  /** The newest sequence number that it has heard. */
  public int sequence;

  /** How many sequence numbers it has missed, modulo 2^16. */
  public int missed;

  /** Whether it follows a stream; only then do the fields below mean anything. */
  public boolean inStream;

  /** With {@link #symbol}, the first segment that it does not hold. */
  public long block;

  public int symbol;

  /** Whether it knows that segment to have been sent. */
  public boolean lacking;

  void put(ByteBuffer out) {
    out.putInt(Norm.EXT_PROGRESS << 24 | WORDS << 16 | Math.min(window, 0xFFFF));
    out.putInt(sequence << 16 | (missed & 0xFFFF)).putInt((int) block);
    out.putInt(symbol << 16 | (inStream ? IN_STREAM : 0) | (lacking ? LACKING : 0));
  }

  void read(ByteBuffer in, int at) {
    window = in.getChar(at + 2);
    sequence = in.getChar(at + 4);
    missed = in.getChar(at + 6);
    block = Integer.toUnsignedLong(in.getInt(at + 8));
    symbol = in.getChar(at + 12);
    inStream = (in.getChar(at + 14) & IN_STREAM) != 0;
    lacking = (in.getChar(at + 14) & LACKING) != 0;
  }
}
