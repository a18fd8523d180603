package io.fjm2.store.queue;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Filter;
import io.fjm2.bus.message.PatternTree;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.StoredMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the subscriptions that want a message, at the cost of the matches. */
final class Subscriptions {
  private static final class OfPattern {
    final Set<StoredQueue> unfiltered = new LinkedHashSet<>();
    final Filter.Index<StoredQueue> filtered = Selector.NOTHING.newIndex();
    int filters;
  }

  private final Map<String, OfPattern> byPattern = new HashMap<>();
  private final PatternTree<OfPattern> tree = new PatternTree<>();
  private String lastTopic = "";
  private @Nullable List<OfPattern> lastMatch;

  void add(StoredQueue subscription) {
    Selector selector = subscription.definition.compile();
    String pattern = subscription.definition.pattern();
    OfPattern group = byPattern.get(pattern);
    if (group == null) {
      group = new OfPattern();
      byPattern.put(pattern, group);
      tree.add(pattern, group);
      lastMatch = null;
    }
    if (selector == null) {
      group.unfiltered.add(subscription);
    } else {
      group.filtered.add(selector, subscription);
      group.filters++;
    }
  }

  void remove(StoredQueue subscription) {
    Selector selector = subscription.definition.compile();
    String pattern = subscription.definition.pattern();
    OfPattern group = requireNonNull(byPattern.get(pattern));
    if (selector == null) {
      group.unfiltered.remove(subscription);
    } else {
      group.filtered.remove(selector, subscription);
      group.filters--;
    }
    if (group.filters == 0 && group.unfiltered.isEmpty()) {
      byPattern.remove(pattern);
      tree.remove(pattern, group);
      lastMatch = null;
    }
  }

  List<StoredQueue> match(StoredMessage message, String senderClientId) {
    if (lastMatch == null || !lastTopic.equals(message.address())) {
      lastTopic = message.address();
      lastMatch = tree.match(lastTopic).stream().distinct().toList();
    }
    List<StoredQueue> found = new ArrayList<>();
    for (OfPattern group : lastMatch) {
      found.addAll(group.unfiltered);
      if (group.filters > 0) {
        group.filtered.match(message.toHead(0), (subscription, _) -> found.add(subscription));
      }
    }
    found.removeIf(each ->
        each.definition.noLocal() && each.definition.name().clientId().equals(senderClientId));
    return found;
  }
}
