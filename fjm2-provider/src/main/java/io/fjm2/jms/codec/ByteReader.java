package io.fjm2.jms.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads what {@link ByteWriter} wrote. Any method may throw {@link MalformedException}. */
public final class ByteReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteReader(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  public int position() {
    return position;
  }

  /** Goes back to a position that this reader has been at. */
  public void rewind(int earlier) {
    position = earlier;
  }

  public int remaining() {
    return end - position;
  }

  public byte readByte() {
    return bytes[skip(1)];
  }

  public short readShort() {
    return (short) ByteWriter.SHORTS.get(bytes, skip(Short.BYTES));
  }

  public int readInt() {
    return (int) ByteWriter.INTS.get(bytes, skip(Integer.BYTES));
  }

  public long readLong() {
    return (long) ByteWriter.LONGS.get(bytes, skip(Long.BYTES));
  }

  public void read(byte[] target, int offset, int count) {
    System.arraycopy(bytes, skip(count), target, offset, count);
  }

  byte[] readSized() {
    int count = readSize();
    int at = skip(count);
    return Arrays.copyOfRange(bytes, at, at + count);
  }

  public String readText() {
    int count = readSize();
    return new String(bytes, skip(count), count, UTF_8);
  }

  /** Reads text and compares it, without building a string unless the expected one is not ASCII. */
  boolean readTextEquals(String expected) {
    int count = readSize();
    int at = skip(count);
    int chars = expected.length();
    if (count < chars) {
      return false;
    }
    for (int i = 0; i < chars; i++) {
      char c = expected.charAt(i);
      if (bytes[at + i] != c) {
        return c >= 0x80 && new String(bytes, at, count, UTF_8).equals(expected);
      }
    }
    return count == chars;
  }

  /** Reads a number that {@link ByteWriter#writeNumber} wrote. */
  public long readNumber() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      long next = readByte();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new MalformedException("a number is too long");
  }

  /** Reads a number that {@link ByteWriter#writeSigned} wrote. */
  public long readSigned() {
    long coded = readNumber();
    return coded >>> 1 ^ -(coded & 1);
  }

  /** Returns the array that it reads, in which {@link #position} is an index. */
  public byte[] array() {
    return bytes;
  }

  public int readSize() {
    int first = readByte();
    return first >= 0 ? first : readLongSize(first);
  }

  private int readLongSize(int first) {
    int size = first & 0x7f;
    for (int shift = 7; shift < Integer.SIZE; shift += 7) {
      int next = readByte();
      size |= (next & 0x7f) << shift;
      if (next >= 0) {
        return size;
      }
    }
    throw new MalformedException("a length is too long");
  }

  /** Returns where the skipped bytes start. */
  public int skip(int count) {
    int at = position;
    if (count < 0 || count > end - at) {
      throw new MalformedException("it ends within a value");
    }
    position = at + count;
    return at;
  }
}
