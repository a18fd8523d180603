package io.fjm2.cli;

import io.fjm2.api.Counter;
import io.fjm2.api.NodeStatus;
import io.fjm2.bus.Monitor;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** A survey of a domain, with what has changed each second since the one before. */
record Rates(List<Node> nodes, List<String> silent, long atNs) {
  record Node(
      NodeStatus status,
      long messages,
      long packets,
      long repairs,
      long nacks,
      List<Topic> topics) {}

  /** Its rate is -1 if the last survey did not list it. */
  record Topic(NodeStatus.Topic status, long messages) {}

  static Rates first(Monitor.Survey survey, long nowNs) {
    return new Rates(List.of(), List.of(), nowNs - 1).next(survey, nowNs);
  }

  /** A node that is new has rates of 0. */
  Rates next(Monitor.Survey survey, long nowNs) {
    Map<String, NodeStatus> before =
        nodes.stream()
            .map(Node::status)
            .collect(Collectors.toMap(NodeStatus::name, Function.identity()));
    double seconds = (nowNs - atNs) / 1e9;
    return new Rates(
        survey.nodes().stream()
            .map(now -> compare(before.getOrDefault(now.name(), now), now, seconds))
            .sorted(
                Comparator.comparingLong(Node::messages)
                    .reversed()
                    .thenComparing(node -> node.status().name()))
            .toList(),
        survey.silent(),
        nowNs);
  }

  private static Node compare(NodeStatus then, NodeStatus now, double seconds) {
    Function<ToLongFunction<NodeStatus>, Long> rate =
        total -> Math.round((total.applyAsLong(now) - total.applyAsLong(then)) / seconds);
    return new Node(
        now,
        rate.apply(NodeStatus::messagesSent),
        rate.apply(status -> status.count(Counter.DATA_SENT)),
        rate.apply(
            status -> status.count(Counter.REPAIRS_SENT) + status.count(Counter.PARITY_SENT)),
        rate.apply(status -> status.count(Counter.NACKS_SENT)),
        now.topics().stream()
            .map(topic -> new Topic(topic, rateOf(topic, then, seconds)))
            .toList());
  }

  private static long rateOf(NodeStatus.Topic topic, NodeStatus then, double seconds) {
    return then.topics().stream()
        .filter(old -> old.name().equals(topic.name()))
        .map(old -> Math.round((topic.messagesSent() - old.messagesSent()) / seconds))
        .findFirst()
        .orElse(-1L);
  }
}
