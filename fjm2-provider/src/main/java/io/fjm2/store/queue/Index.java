package io.fjm2.store.queue;

import io.fjm2.store.queue.Pages.Page;
import io.fjm2.store.wire.Keys;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One queue's messages, sorted by key. It has a current entry, which {@link #find}, {@link #seek}
 * and {@link #insert} choose and the other methods act on.
 */
final class Index {
  /** The longs of an entry. */
  static final int WIDTH = 4;

  /** The owner of a message that any consumer may take. A consumer's number is above it. */
  static final long READY = 0;

  /** The owner of a message that is not yet due. */
  static final long DELAYED = -1;

  private static final int LOCATION = 1;

  /** When a delayed message is due, and when any other expires. */
  private static final int WAKE_AT = 2;

  /** The owner (22 bits), the deliveries (11) and the share (31). */
  private static final int STATE = 3;

  private static final int SHARE_BITS = 31;
  private static final int OWNER_SHIFT = 42;
  private static final int MAX_DELIVERIES = (1 << (OWNER_SHIFT - SHARE_BITS)) - 1;
  static final int MAX_OWNER = (1 << (Long.SIZE - OWNER_SHIFT - 1)) - 1;

  private static final int SPARSE_LONGS = Pages.PAGE_LONGS / 4;
  private static final int MAX_DUE_AT_ONCE = 1 << 14;

  private final Pages pages;
  private final TreeMap<Long, Page> byFloor = new TreeMap<>();
  private Page page = new Page();
  private int at;
  private long size;
  private long wakeAt = Long.MAX_VALUE;

  Index(Pages pages) {
    this.pages = pages;
  }

  long size() {
    return size;
  }

  /** Returns a time before which {@link #due} finds nothing. */
  long nextWakeAt() {
    return wakeAt;
  }

  boolean find(long key) {
    return locate(key) && at < page.used && key() == key;
  }

  /** Goes to the first entry whose key is not below this one. */
  boolean seek(long key) {
    if (locate(key) && at < page.used) {
      return true;
    }
    Map.Entry<Long, Page> next = byFloor.higherEntry(key);
    if (next != null) {
      page = next.getValue();
      at = 0;
    }
    return next != null;
  }

  /** Adds an entry for a key that has none, to be filled in by the setters. */
  void insert(long key) {
    if (!locate(key)) {
      startPage(key);
    } else if (page.used == Pages.PAGE_LONGS) {
      // Keys mostly come last in their level, so a cut at the new key leaves pages full.
      Page full = page;
      long[] moved = Arrays.copyOfRange(pages.data(full), at, full.used);
      full.used = at;
      if (at == 0) {
        discard(full);
      }
      if (moved.length > 0) {
        startPage(moved[0]);
        append(moved, full);
      }
      if (moved.length > 0 && full.used > 0) {
        page = full;
        at = full.used;
      } else {
        startPage(key);
      }
    }
    long[] data = pages.grow(page, page.used + WIDTH);
    System.arraycopy(data, at, data, at + WIDTH, page.used - at);
    data[at] = key;
    data[at + STATE] = 0;
    page.used += WIDTH;
    size++;
  }

  /** Removes the current entry, and leaves none current. */
  void remove() {
    long[] data = pages.data(page);
    page.used -= WIDTH;
    System.arraycopy(data, at + WIDTH, data, at, page.used - at);
    size--;
    if (page.used == 0) {
      discard(page);
    } else if (page.used == SPARSE_LONGS) {
      // Or a few messages that nobody takes would each keep a page.
      Map.Entry<Long, Page> before = byFloor.lowerEntry(page.floor);
      if (before != null && before.getValue().used <= 2 * SPARSE_LONGS) {
        Page sparse = page;
        page = before.getValue();
        append(Arrays.copyOf(data, sparse.used), sparse);
        discard(sparse);
      }
    }
  }

  /** Shows each entry in turn to an action, and empties the index. */
  void clear(Runnable eachEntry) {
    for (Page each : List.copyOf(byFloor.values())) {
      page = each;
      for (at = 0; at < each.used; at += WIDTH) {
        eachEntry.run();
      }
      discard(each);
    }
    size = 0;
  }

  long key() {
    return pages.data(page)[at];
  }

  long location() {
    return pages.data(page)[at + LOCATION];
  }

  long wakeAt() {
    return pages.data(page)[at + WAKE_AT];
  }

  long owner() {
    return state() >> OWNER_SHIFT;
  }

  /** Returns how often the message is known to have been delivered. */
  int deliveries() {
    return (int) (state() >>> SHARE_BITS) & MAX_DELIVERIES;
  }

  /** Returns the part of the message's bytes that this queue answers for. */
  int share() {
    return (int) state() & Integer.MAX_VALUE;
  }

  void setPlace(long location, int share) {
    pages.data(page)[at + LOCATION] = location;
    setState(owner(), deliveries(), share);
  }

  void setDeliveries(int deliveries) {
    setState(owner(), Math.min(MAX_DELIVERIES, deliveries), share());
  }

  void setOwner(long owner, long wakeTime) {
    setState(owner, deliveries(), share());
    pages.data(page)[at + WAKE_AT] = wakeTime;
    if (owner > READY) {
      page.taken = true;
    } else {
      page.wakeAt = Math.min(page.wakeAt, wakeTime);
      wakeAt = Math.min(wakeAt, wakeTime);
    }
  }

  /** Returns keys that have come due or expired. The caller must change or remove each. */
  Keys due(long nowMs) {
    Keys keys = new Keys();
    wakeAt = Long.MAX_VALUE;
    for (Page each : byFloor.values()) {
      if (each.wakeAt <= nowMs && keys.size() < MAX_DUE_AT_ONCE) {
        page = each;
        each.wakeAt = Long.MAX_VALUE;
        for (at = 0; at < each.used; at += WIDTH) {
          if (owner() <= READY && wakeAt() <= nowMs) {
            keys.add(key());
          } else if (owner() <= READY) {
            each.wakeAt = Math.min(each.wakeAt, wakeAt());
          }
        }
      }
      wakeAt = Math.min(wakeAt, each.wakeAt);
    }
    return keys;
  }

  /** Returns the keys of a consumer's messages, which number at most {@code count}. */
  Keys ownedBy(int owner, long count) {
    Keys keys = new Keys();
    for (Iterator<Page> all = byFloor.values().iterator(); keys.size() < count && all.hasNext(); ) {
      page = all.next();
      boolean taken = false;
      for (at = 0; page.taken && at < page.used; at += WIDTH) {
        taken |= owner() > READY;
        if (owner() == owner) {
          keys.add(key());
        }
      }
      page.taken = taken;
    }
    return keys;
  }

  private long state() {
    return pages.data(page)[at + STATE];
  }

  private void setState(long owner, long deliveries, int share) {
    pages.data(page)[at + STATE] = owner << OWNER_SHIFT | deliveries << SHARE_BITS | share;
  }

  /** Goes to where a key is or would be; returns false if that is before every page. */
  private boolean locate(long key) {
    if (page.used == 0 || key < page.floor || key > pages.data(page)[page.used - WIDTH]) {
      Map.Entry<Long, Page> found = byFloor.floorEntry(key);
      if (found == null) {
        return false;
      }
      page = found.getValue();
    }
    long[] data = pages.data(page);
    int low = 0;
    for (int high = page.used / WIDTH; low < high; ) {
      int middle = (low + high) >>> 1;
      if (data[middle * WIDTH] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    at = low * WIDTH;
    return true;
  }

  private void startPage(long floor) {
    page = new Page();
    page.floor = floor;
    at = 0;
    byFloor.put(floor, page);
  }

  private void append(long[] entries, Page from) {
    System.arraycopy(
        entries, 0, pages.grow(page, page.used + entries.length), page.used, entries.length);
    page.used += entries.length;
    page.wakeAt = Math.min(page.wakeAt, from.wakeAt);
    page.taken |= from.taken;
  }

  private void discard(Page gone) {
    byFloor.remove(gone.floor);
    gone.used = 0;
    pages.free(gone);
  }
}
