package io.fjm2.api;

import java.util.List;
import java.util.Map;

/**
 * What a node says of itself. Totals run from its start, and lists may be cut short.
 *
 * @param name as {@code pid@address#id}
 * @param gateway whether it is an fjm2d
 * @param subscriptions how many different topics and patterns it subscribes to
 * @param messagesSent in all
 * @param limit what keeps it from sending faster
 * @param counters those that are not zero, by the names of {@link Counter}
 * @param slowConsumers its consumers that hold publishers back
 * @param topics those that it has lately sent most to
 */
public record NodeStatus(
    String name,
    boolean gateway,
    int subscriptions,
    long messagesSent,
    String limit,
    Map<String, Long> counters,
    List<SlowConsumer> slowConsumers,
    List<Topic> topics) {
  /**
   * A consumer whose backlog is full.
   *
   * @param pattern what it subscribes to
   * @param name its client id, selector and thread
   */
  public record SlowConsumer(String pattern, String name) {}

  /**
   * A topic that the node publishes to.
   *
   * @param name of the topic
   * @param messagesSent in all
   */
  public record Topic(String name, long messagesSent) {}

  public NodeStatus named(String node) {
    return new NodeStatus(
        node, gateway, subscriptions, messagesSent, limit, counters, slowConsumers, topics);
  }

  public long count(Counter counter) {
    return counters.getOrDefault(counter.name(), 0L);
  }
}
