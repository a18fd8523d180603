package io.fjm2.bus.message;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Values filed under patterns, so that finding those that match a topic costs what the matches
 * cost.
 *
 * @param <T> the type of the values
 */
public final class PatternTree<T> {
  private final Map<String, PatternTree<T>> children = new HashMap<>(2);
  private final List<T> values = new ArrayList<>(0);

  public void add(String pattern, T value) {
    PatternTree<T> node = this;
    for (String word : TopicNames.words(pattern)) {
      node = node.children.computeIfAbsent(word, _ -> new PatternTree<>());
    }
    node.values.add(value);
  }

  public void remove(String pattern, T value) {
    remove(TopicNames.words(pattern), 0, value);
  }

  private void remove(List<String> words, int depth, T value) {
    if (depth == words.size()) {
      values.remove(value);
      return;
    }
    PatternTree<T> child = children.get(words.get(depth));
    if (child != null) {
      child.remove(words, depth + 1, value);
      if (child.values.isEmpty() && child.children.isEmpty()) {
        children.remove(words.get(depth));
      }
    }
  }

  /** Returns the values of all patterns that match a topic, which must hold no wildcard. */
  public List<T> match(String topic) {
    List<T> found = new ArrayList<>();
    collect(TopicNames.words(topic), 0, !topic.startsWith(TopicNames.RESERVED_PREFIX), found);
    return found;
  }

  private void collect(List<String> words, int depth, boolean wildcards, List<T> found) {
    PatternTree<T> rest = wildcards ? children.get(TopicNames.REST) : null;
    if (rest != null) {
      found.addAll(rest.values);
    }
    if (depth == words.size()) {
      found.addAll(values);
      return;
    }
    PatternTree<T> exact = children.get(words.get(depth));
    if (exact != null) {
      exact.collect(words, depth + 1, wildcards, found);
    }
    PatternTree<T> any = wildcards ? children.get(TopicNames.ONE_WORD) : null;
    if (any != null) {
      any.collect(words, depth + 1, true, found);
    }
  }
}
