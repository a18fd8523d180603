package io.fjm2.store.wire;

import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import java.util.Arrays;

/**
 * A list of keys. A key names a message in the store for good, and sorts as a queue delivers: its
 * top byte is the level, 9 less the priority, and the rest counts the store's messages.
 */
public final class Keys {
  public static final int LEVELS = Style.MAX_PRIORITY + 1;

  private static final int LEVEL_SHIFT = 56;

  private long[] keys = new long[4];
  private int size;

  public static long key(int level, long number) {
    return (long) level << LEVEL_SHIFT | number;
  }

  public static int level(long key) {
    return (int) (key >>> LEVEL_SHIFT);
  }

  public static long number(long key) {
    return key & ((1L << LEVEL_SHIFT) - 1);
  }

  public static Keys read(ByteReader in) {
    Keys keys = new Keys();
    long key = 0;
    for (int left = in.readSize(); left > 0; left--) {
      key += in.readSigned();
      keys.add(key);
    }
    return keys;
  }

  public void writeTo(ByteWriter out) {
    out.writeNumber(size);
    for (int i = 0; i < size; i++) {
      out.writeSigned(keys[i] - (i == 0 ? 0 : keys[i - 1]));
    }
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public long get(int index) {
    return keys[index];
  }

  public void add(long key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
    }
    keys[size++] = key;
  }

  public long removeLast() {
    return keys[--size];
  }

  public void clear() {
    size = 0;
  }

  public void sort() {
    Arrays.sort(keys, 0, size);
  }

  /** Needs the list to be sorted. */
  public boolean contains(long key) {
    return Arrays.binarySearch(keys, 0, size, key) >= 0;
  }
}
