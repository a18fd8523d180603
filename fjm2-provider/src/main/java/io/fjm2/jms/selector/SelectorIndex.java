package io.fjm2.jms.selector;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Filter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The selectors on one topic pattern. Guards narrow them to candidates, and each candidate is then
 * evaluated in full, once for all the consumers that wrote it alike.
 *
 * @param <T> the type of the targets
 */
final class SelectorIndex<T> implements Filter.Index<T> {
  private final Map<String, Group<T>> groups = new HashMap<>();
  private final GuardTree<Group<T>> tree = new GuardTree<>();
  private long messageNumber;

  private record Member<T>(Selector selector, T target) {}

  private static final class Group<T> {
    final Expression condition;
    final List<Member<T>> members = new ArrayList<>(1);
    long lastEvaluated;

    Group(Expression condition) {
      this.condition = condition;
    }
  }

  @Override
  public void add(Filter filter, T target) {
    Selector selector = (Selector) filter;
    Group<T> group = groups.computeIfAbsent(selector.text, text -> new Group<>(selector.condition));
    if (group.members.isEmpty()) {
      Guards.pathsOf(group.condition).forEach(path -> tree.add(path, group));
    }
    group.members.add(new Member<>(selector, target));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a target is known by its identity
  public void remove(Filter filter, T target) {
    String text = ((Selector) filter).text;
    Group<T> group = groups.get(text);
    if (group != null
        && group.members.removeIf(member -> member.target() == target)
        && group.members.isEmpty()) {
      groups.remove(text);
      Guards.pathsOf(group.condition).forEach(path -> tree.remove(path, group));
    }
  }

  @Override
  public void match(Envelope message, BiConsumer<T, Envelope> matched) {
    long number = ++messageNumber;
    MessageFields fields = new MessageFields(message);
    tree.search(
        fields,
        group -> {
          if (group.lastEvaluated != number) {
            group.lastEvaluated = number;
            if (fields.satisfy(group.condition)) {
              deliver(group, message, matched);
            }
          }
        });
  }

  private void deliver(Group<T> group, Envelope message, BiConsumer<T, Envelope> matched) {
    for (int i = 0; i < group.members.size(); i++) {
      Member<T> member = group.members.get(i);
      if (!member.selector().excludes(message)) {
        matched.accept(member.target(), message);
      }
    }
  }
}
