package io.fjm2.jms.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** A growing array of big-endian values. */
public final class ByteWriter {
  static final VarHandle SHORTS = view(short[].class);
  static final VarHandle INTS = view(int[].class);
  static final VarHandle LONGS = view(long[].class);

  private static final byte[] EMPTY = {};
  private static final int MIN_CAPACITY = 64;
  private static final int SHORT_TEXT = 24;

  private byte[] bytes = EMPTY;
  private int length;

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }

  /** Returns the array itself, valid up to {@link #length}. */
  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  public void writeByte(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
  }

  public void writeShort(int value) {
    int at = reserve(Short.BYTES);
    SHORTS.set(bytes, at, (short) value);
  }

  public void writeInt(int value) {
    int at = reserve(Integer.BYTES);
    INTS.set(bytes, at, value);
  }

  public void writeLong(long value) {
    int at = reserve(Long.BYTES);
    LONGS.set(bytes, at, value);
  }

  public void write(byte[] source, int offset, int count) {
    Objects.checkFromIndexSize(offset, count, source.length);
    if (bytes.length == 0) {
      // Most bodies are written in one piece, and a copy spares zeroing the array first.
      bytes = Arrays.copyOfRange(source, offset, offset + count);
      length = count;
    } else {
      int at = reserve(count);
      System.arraycopy(source, offset, bytes, at, count);
    }
  }

  /** Writes seven bits to a byte, lowest first. */
  public void writeNumber(long value) {
    long rest = value;
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      writeByte((int) rest | 0x80);
    }
    writeByte((int) rest);
  }

  /** Writes a number that is as often just below zero as just above. */
  public void writeSigned(long value) {
    writeNumber(value << 1 ^ value >> 63);
  }

  /** Fills in four bytes that were written earlier. */
  public void setInt(int at, int value) {
    INTS.set(bytes, at, value);
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  /** Writes a length and then the bytes. */
  void writeSized(byte[] source) {
    writeNumber(source.length);
    write(source, 0, source.length);
  }

  /** Writes sized UTF-8. */
  public void writeText(String text) {
    if (text.length() > SHORT_TEXT || !writeAscii(text)) {
      writeSized(text.getBytes(UTF_8));
    }
  }

  /** Spares names and short values an array of their own. */
  private boolean writeAscii(String text) {
    int count = text.length();
    int at = reserve(count + 1);
    byte[] target = bytes;
    target[at] = (byte) count;
    int allBits = 0;
    for (int i = 0; i < count; i++) {
      char c = text.charAt(i);
      allBits |= c;
      target[at + 1 + i] = (byte) c;
    }
    if (allBits >= 0x80) {
      length = at;
    }
    return allBits < 0x80;
  }

  private int reserve(int count) {
    int at = length;
    if (count > bytes.length - at) {
      int needed = Math.max(MIN_CAPACITY, Math.addExact(at, count));
      bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length * 2));
    }
    length = at + count;
    return at;
  }
}
