package io.fjm2.jms.selector;

import java.util.Comparator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Values filed under closed ranges: a treap in which each node knows the span of its subtree, so
 * that a search skips what cannot hold the number.
 *
 * @param <V> the type of the values
 */
final class RangeTree<V> {
  private static final Comparator<Guard.Range> ORDER =
      Comparator.comparingDouble(Guard.Range::low).thenComparingDouble(Guard.Range::high);

  private @Nullable Node<V> root;

  private static final class Node<V> {
    final Guard.Range range;
    final V value;
    final int rank = ThreadLocalRandom.current().nextInt();
    @Nullable Node<V> left;
    @Nullable Node<V> right;
    double lowest;
    double highest;

    Node(Guard.Range range, V value) {
      this.range = range;
      this.value = value;
    }

    Node<V> with(@Nullable Node<V> newLeft, @Nullable Node<V> newRight) {
      left = newLeft;
      right = newRight;
      lowest = newLeft == null ? range.low() : newLeft.lowest;
      highest = newLeft == null ? range.high() : Math.max(range.high(), newLeft.highest);
      highest = newRight == null ? highest : Math.max(highest, newRight.highest);
      return this;
    }
  }

  /** Takes a range that is not yet in the tree. */
  void add(Guard.Range range, V value) {
    root = insert(root, new Node<>(range, value).with(null, null));
  }

  void remove(Guard.Range range) {
    root = delete(root, range);
  }

  void forEachHolding(double number, Consumer<V> action) {
    search(root, number, action);
  }

  private static <V> void search(@Nullable Node<V> top, double number, Consumer<V> action) {
    for (Node<V> node = top;
        node != null && node.lowest <= number && number <= node.highest;
        node = node.right) {
      search(node.left, number, action);
      if (node.range.low() <= number && number <= node.range.high()) {
        action.accept(node.value);
      }
    }
  }

  private static <V> Node<V> insert(@Nullable Node<V> node, Node<V> added) {
    if (node == null) {
      return added;
    }
    if (ORDER.compare(added.range, node.range) < 0) {
      Node<V> left = insert(node.left, added);
      return left.rank > node.rank
          ? left.with(left.left, node.with(left.right, node.right))
          : node.with(left, node.right);
    }
    Node<V> right = insert(node.right, added);
    return right.rank > node.rank
        ? right.with(node.with(node.left, right.left), right.right)
        : node.with(node.left, right);
  }

  private static <V> @Nullable Node<V> delete(@Nullable Node<V> node, Guard.Range range) {
    if (node == null) {
      return null;
    }
    int order = ORDER.compare(range, node.range);
    if (order == 0) {
      return merge(node.left, node.right);
    }
    return order < 0
        ? node.with(delete(node.left, range), node.right)
        : node.with(node.left, delete(node.right, range));
  }

  private static <V> @Nullable Node<V> merge(@Nullable Node<V> low, @Nullable Node<V> high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    return low.rank > high.rank
        ? low.with(low.left, merge(low.right, high))
        : high.with(merge(low, high.left), high.right);
  }
}
