package io.fjm2.store.queue;

import static java.util.Objects.requireNonNull;

import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.Keys;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The consumers of a queue that have the same selector, and how far they have looked. */
final class Scan {
  static final long END = -1;

  private static final int MAX_BEHIND = 4096;

  final @Nullable Selector selector;
  final ArrayDeque<Taker> takers = new ArrayDeque<>(1);

  /** For each level, the lowest key not yet looked at. */
  private final long[] cursors = new long[Keys.LEVELS];

  /** Keys that became ready after a cursor had passed, which spares it from going back. */
  private final TreeSet<Long> behind = new TreeSet<>();

  /** A bit for each level whose cursor may have something ahead. */
  private int levels = (1 << Keys.LEVELS) - 1;

  Scan(@Nullable Selector selector) {
    this.selector = selector;
    Arrays.setAll(cursors, level -> Keys.key(level, 0));
  }

  void onReady(long key) {
    int level = Keys.level(key);
    if (key < cursors[level] && behind.size() < MAX_BEHIND) {
      behind.add(key);
    } else {
      cursors[level] = Math.min(cursors[level], key);
      levels |= 1 << level;
    }
  }

  /** Makes the next entry to look at the index's current one; returns its key, or {@link #END}. */
  long next(Index index) {
    while (levels != 0 || !behind.isEmpty()) {
      int level = Integer.numberOfTrailingZeros(levels);
      if (!behind.isEmpty() && (levels == 0 || behind.first() < cursors[level])) {
        long key = requireNonNull(behind.pollFirst());
        if (index.find(key)) {
          return key;
        }
      } else if (index.seek(cursors[level]) && Keys.level(index.key()) == level) {
        cursors[level] = index.key() + 1;
        return index.key();
      } else {
        levels &= ~(1 << level);
      }
    }
    return END;
  }

  /** Puts first the consumer whose turn it is, and returns it; null if none can take a message. */
  @Nullable Taker hungry() {
    for (int left = takers.size(); left > 0; left--) {
      Taker first = takers.getFirst();
      if (first.hasCredit() && first.outlet.hasRoom()) {
        return first;
      }
      rotate();
    }
    return null;
  }

  void rotate() {
    takers.addLast(takers.removeFirst());
  }
}
