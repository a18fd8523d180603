package io.fjm2.bus.core;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.PatternTree;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.message.TopicNames;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The topics that this node has published to. Past a limit, the longest unused are forgotten. */
final class TopicTable {
  static final int MAX_TOPICS = 1 << 16;

  private final NodeContext node;
  private final Map<String, TopicState> byName = new ConcurrentHashMap<>();
  private long generation;

  /** When a forgotten topic was last published to; 0 if none has been forgotten. */
  private long forgottenSentMs;

  private long forgottenMessages;

  TopicTable(NodeContext node) {
    this.node = node;
  }

  /** Needs no lock. */
  @Nullable TopicState find(String topic) {
    return byName.get(topic);
  }

  Collection<TopicState> all() {
    return byName.values();
  }

  /** Returns how many messages were sent to the topics that are no longer remembered. */
  long forgottenMessages() {
    return forgottenMessages;
  }

  /**
   * Keeps old messages from seeming older after the wall clock has jumped, which could hide a loss.
   */
  void onClockStep(long forwardMs, long beforeMs) {
    forgottenSentMs += forgottenSentMs == 0 ? 0 : forwardMs;
    for (TopicState state : byName.values()) {
      for (int slot = 0; slot < state.lastSentMs.length; slot++) {
        long sentMs = state.lastSentMs[slot];
        if (sentMs != 0 && sentMs <= beforeMs) {
          state.lastSentMs[slot] = sentMs + forwardMs;
        }
      }
    }
  }

  TopicState open(String topic) {
    TopicState state = byName.get(topic);
    if (state == null) {
      TopicNames.checkTopic(topic);
      if (byName.size() >= MAX_TOPICS) {
        forgetHalf();
      }
      state = new TopicState(topic, Groups.of(topic, node.settings.terms().groups()), generation);
      byName.put(topic, state);
    }
    return state;
  }

  /** Tells a subscriber how far each topic of a new interest has got, so that it can see a gap. */
  void tally(Downstream.RemoteInterest interest, Lane[] lanes) {
    String pattern = interest.added.pattern();
    PatternTree<String> matcher = new PatternTree<>();
    matcher.add(pattern, pattern);
    TopicState exact = byName.get(pattern);
    Stream<TopicState> matching =
        TopicNames.hasWildcard(pattern)
            ? byName.values().stream().filter(state -> !matcher.match(state.name).isEmpty())
            : Stream.ofNullable(exact);
    matching.forEach(state ->
        Stream.of(lanes)
            .filter(lane -> lane.group() == 0 || lane.group() == state.group)
            .forEach(lane -> lane.tally(interest.owner, state)));
    if (forgottenSentMs != 0 && exact == null) {
      lanes[Lane.of(Style.PLAIN.priority())].tallyUnknown(interest.owner, pattern, forgottenSentMs);
    }
  }

  private void forgetHalf() {
    record Aged(long sentMs, String name) {}
    node.onRoutesChanged();
    generation++;
    forgottenSentMs = node.host.wallClockMs();
    // The times are copied first, because other threads go on changing them.
    byName.values().stream()
        .map(state -> new Aged(state.lastSentMs(), state.name))
        .toList()
        .stream()
        .sorted(Comparator.comparingLong(Aged::sentMs))
        .limit(MAX_TOPICS / 2)
        .forEach(aged -> forgottenMessages += requireNonNull(byName.remove(aged.name())).sent());
  }
}
