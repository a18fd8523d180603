package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.NodeStatus;
import io.fjm2.bus.wire.Control;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes this node, to its own process and to nodes that ask; and gathers the others' answers.
 */
public final class Statuses {
  private static final int MAX_LISTED = 40;
  private static final long ANSWER_INTERVAL_NS = MILLISECONDS.toNanos(50);

  private record Recent(TopicState topic, long total, long lately) {}

  private final NodeContext node;
  private final Subscribing subscribing;
  private final Publishing publishing;
  private long answerFromNs;
  private boolean inquiring;

  Statuses(NodeContext node, Subscribing subscribing, Publishing publishing) {
    this.node = node;
    this.subscribing = subscribing;
    this.publishing = publishing;
  }

  public NodeStatus own() {
    return node.locked(this::describe);
  }

  /**
   * Asks the others; {@code afresh} forgets their earlier answers, and {@code toAll} has them
   * multicast.
   */
  public void inquire(boolean afresh, boolean toAll) {
    node.locked(() -> {
      if (afresh) {
        node.peers.forEach(peer -> peer.status = null);
      }
      node.send(new Control.Inquiry(toAll), null);
      inquiring = true;
      return true;
    });
  }

  public List<NodeStatus> answers() {
    return node.locked(
        () -> node.peers.stream().flatMap(peer -> Stream.ofNullable(peer.status)).toList());
  }

  /** Names the nodes that have not answered. */
  public List<String> silent() {
    return node.locked(() ->
        node.peers.stream()
            .filter(peer -> peer.status == null)
            .map(peer -> peer.origin.name())
            .toList());
  }

  void onInquiry(Peer asker, Control.Inquiry inquiry) {
    long nowNs = node.host.nanoTime();
    if (nowNs >= answerFromNs) {
      answerFromNs = nowNs + ANSWER_INTERVAL_NS;
      node.send(new Control.Status(describe()), inquiry.toAll() ? null : asker.address);
    }
  }

  void onStatus(Peer peer, NodeStatus status) {
    if (inquiring) {
      peer.status = status.named(peer.origin.name());
      node.host.onProgress();
    }
  }

  private NodeStatus describe() {
    List<Recent> recent = new ArrayList<>();
    for (TopicState topic : publishing.topics.all()) {
      long total = topic.sent();
      recent.add(new Recent(topic, total, total - topic.sentAtLastStatus));
      topic.sentAtLastStatus = total;
    }
    List<Recent> busiest =
        recent.stream()
            .sorted(
                Comparator.comparingLong(Recent::lately)
                    .thenComparingLong(one -> one.topic().lastSentMs())
                    .reversed())
            .limit(MAX_LISTED)
            .toList();
    return new NodeStatus(
        node.settings.origin().name(),
        node.relay != null,
        subscribing.router.interests().size(),
        publishing.topics.forgottenMessages() + recent.stream().mapToLong(Recent::total).sum(),
        limit(busiest),
        Stream.of(Counter.values())
            .filter(counter -> node.counters.get(counter) != 0)
            .collect(Collectors.toMap(Counter::name, node.counters::get, Long::sum, TreeMap::new)),
        subscribing.router.interests().stream()
            .flatMap(interest ->
                Stream.ofNullable(interest.holder(null))
                    .map(name -> new NodeStatus.SlowConsumer(interest.pattern, name)))
            .limit(MAX_LISTED)
            .toList(),
        busiest.stream().map(one -> new NodeStatus.Topic(one.topic().name, one.total())).toList());
  }

  private String limit(List<Recent> busiest) {
    for (Recent one : busiest) {
      for (Downstream.RemoteInterest interest : publishing.match(one.topic().name)) {
        if (interest.holder != null) {
          return "slow consumer on " + interest.owner.peer.origin.name();
        }
      }
      if (subscribing.router.match(one.topic().name).stream()
          .anyMatch(interest -> interest.holder(null) != null)) {
        return "slow consumer of its own";
      }
    }
    return switch (Stream.of(publishing.lanes)
        .map(Lane::limit)
        .max(Comparator.naturalOrder())
        .orElseThrow()) {
      case APPLICATION -> "application";
      case RATE_BUDGET -> "maxRate, or a higher priority";
      case CONGESTION -> "congestion window";
      case RECEIVER -> "receiver's socket buffer, or repairs";
    };
  }
}
