package io.fjm2.jms.selector;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Entries filed under paths of guards. A message descends only where it passes the guard.
 *
 * @param <E> the type of the entries
 */
final class GuardTree<E> {
  /** With more fields than this, it is cheaper to go through those that the message has. */
  private static final int MAX_PROBED_FIELDS = 12;

  /** From here on, Java rounds a long that it compares with a float, so its key may differ. */
  private static final float INEXACT_FLOATS = 1 << 24;

  private final List<E> entries = new ArrayList<>(0);
  private final Map<String, Branch<E>> branches = new LinkedHashMap<>(2);

  /** The subtrees behind the guards on one field. */
  private static final class Branch<E> {
    final String name;

    /** Keyed by the value for an equality, and by the guard itself for a range. */
    final Map<Object, GuardTree<E>> children = new HashMap<>(2);

    final RangeTree<GuardTree<E>> ranges = new RangeTree<>();
    int rangeCount;

    Branch(String name) {
      this.name = name;
    }

    void search(MessageFields message, Consumer<E> candidates) {
      Object value = message.peek(name);
      if (value == null) {
        return;
      }
      if (value instanceof Float number && Math.abs(number) >= INEXACT_FLOATS) {
        children.values().forEach(child -> child.search(message, candidates));
        return;
      }
      GuardTree<E> equal = children.get(Guard.keyOf(value));
      if (equal != null) {
        equal.search(message, candidates);
      }
      if (rangeCount > 0 && value instanceof Number number) {
        ranges.forEachHolding(number.doubleValue(), child -> child.search(message, candidates));
      }
    }
  }

  void add(List<Guard> path, E entry) {
    GuardTree<E> node = this;
    for (Guard guard : path) {
      Branch<E> branch = node.branches.computeIfAbsent(guard.name(), Branch::new);
      node = branch.children.get(key(guard));
      if (node == null) {
        node = new GuardTree<>();
        branch.children.put(key(guard), node);
        if (guard instanceof Guard.Range range) {
          branch.ranges.add(range, node);
          branch.rangeCount++;
        }
      }
    }
    node.entries.add(entry);
  }

  /** Takes what was added. */
  void remove(List<Guard> path, E entry) {
    if (path.isEmpty()) {
      entries.remove(entry);
      return;
    }
    Guard guard = path.get(0);
    Branch<E> branch = Objects.requireNonNull(branches.get(guard.name()));
    GuardTree<E> child = Objects.requireNonNull(branch.children.get(key(guard)));
    child.remove(path.subList(1, path.size()), entry);
    if (child.entries.isEmpty() && child.branches.isEmpty()) {
      branch.children.remove(key(guard));
      if (guard instanceof Guard.Range range) {
        branch.ranges.remove(range);
        branch.rangeCount--;
      }
      if (branch.children.isEmpty()) {
        branches.remove(guard.name());
      }
    }
  }

  /** Passes on each entry with a path that the message passes, perhaps more than once. */
  void search(MessageFields message, Consumer<E> candidates) {
    for (int i = 0; i < entries.size(); i++) {
      candidates.accept(entries.get(i));
    }
    if (branches.size() > MAX_PROBED_FIELDS) {
      for (String name : message.names()) {
        Branch<E> branch = branches.get(name);
        if (branch != null) {
          branch.search(message, candidates);
        }
      }
    } else if (!branches.isEmpty()) {
      for (Branch<E> branch : branches.values()) {
        branch.search(message, candidates);
      }
    }
  }

  private static Object key(Guard guard) {
    return guard instanceof Guard.Equal equal ? equal.key() : guard;
  }
}
