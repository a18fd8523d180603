package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/** A reusable batch of outgoing datagrams, end to end in one buffer, as GSO wants them. */
public final class Datagrams {
  /** The largest UDP payload over IPv4, which also limits one GSO write. */
  public static final int MAX_BURST_BYTES = 65_507;

  /** UDP_MAX_SEGMENTS of the oldest Linux that has GSO. */
  public static final int MAX_BURST_COUNT = 64;

  private final ByteBuffer buffer;
  private final int[] ends = new int[4 * MAX_BURST_COUNT];
  private int count;

  /** Takes a buffer of at least twice {@link #MAX_BURST_BYTES}: a burst, and commands around it. */
  public Datagrams(ByteBuffer buffer) {
    this.buffer = buffer;
  }

  public void clear() {
    buffer.clear();
    count = 0;
  }

  /** Returns the buffer; write a datagram at its position and call {@link #end}. */
  public ByteBuffer buffer() {
    return buffer;
  }

  public boolean hasRoom(int bytes) {
    return count < ends.length && buffer.remaining() >= bytes;
  }

  public void end() {
    ends[count++] = buffer.position();
  }

  public int count() {
    return count;
  }

  /** Returns where a datagram starts; with {@link #count}, where the last one ends. */
  public int start(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  public int length(int index) {
    return ends[index] - start(index);
  }
}
