package io.fjm2.norm.sender;

/** The positions that one member must still confirm, as ascending ranges in a ring. */
final class OwedRanges {
  /** Start and end of each range, side by side. */
  private long[] bounds = new long[4];

  private int head;
  private int used;
  private long count;

  /** Returns the lowest position, or {@link Long#MAX_VALUE} if there is none. */
  long first() {
    return used == 0 ? Long.MAX_VALUE : get(0);
  }

  long count() {
    return count;
  }

  /** Adds a range that starts no lower than any before it. */
  void add(long start, long end) {
    if (used > 0 && start <= get(used - 1)) {
      long added = Math.max(0, end - get(used - 1));
      set(used - 1, get(used - 1) + added);
      count += added;
      return;
    }
    if (used == bounds.length) {
      long[] larger = new long[2 * used];
      for (int i = 0; i < used; i++) {
        larger[i] = get(i);
      }
      bounds = larger;
      head = 0;
    }
    set(used++, start);
    set(used++, end);
    count += end - start;
  }

  void removeBefore(long position) {
    while (used > 0 && get(0) < position) {
      long start = Math.min(position, get(1));
      count -= start - get(0);
      set(0, start);
      if (start == get(1)) {
        head = (head + 2) & (bounds.length - 1);
        used -= 2;
      }
    }
  }

  /** Returns a bit for each of up to 32 positions from {@code start} that is owed. */
  long within(long start, int length) {
    int low = 0;
    int high = used / 2;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (get(2 * middle + 1) <= start) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    long mask = 0;
    for (int i = 2 * low; i < used && get(i) < start + length; i += 2) {
      mask |=
          SourceBlock.bits(
              (int) Math.max(0, get(i) - start), (int) Math.min(length, get(i + 1) - start));
    }
    return mask;
  }

  private long get(int index) {
    return bounds[(head + index) & (bounds.length - 1)];
  }

  private void set(int index, long value) {
    bounds[(head + index) & (bounds.length - 1)] = value;
  }
}
