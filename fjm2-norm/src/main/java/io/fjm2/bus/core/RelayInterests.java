package io.fjm2.bus.core;

import io.fjm2.bus.message.PatternTree;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.ControlCodec;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The interests at one port of a relay: it hands its own side's to the other ports, and carries
 * theirs to its own side.
 */
final class RelayInterests {
  /** A pattern that this port subscribes to for others. */
  static final class Carried {
    final String pattern;
    final Set<Downstream.RemoteInterest> wanting = new LinkedHashSet<>(2);

    /** The ports that are too full to take more of it. */
    final Set<RelayPort> full = new LinkedHashSet<>(0);

    long version;
    @Nullable String holder;

    Carried(String pattern) {
      this.pattern = pattern;
    }
  }

  /** A change in a subscriber's log, which is in force when one in a port's log has settled. */
  record Awaited(long version, RelayPort port, long portVersion) {}

  private final RelayPort port;
  private final Subscribing subscribing;
  private final Map<String, Carried> byPattern = new HashMap<>();
  private final PatternTree<Carried> tree = new PatternTree<>();
  private final Set<Downstream> waiting = new LinkedHashSet<>();

  private long newest;

  RelayInterests(RelayPort port) {
    this.port = port;
    subscribing = port.core.subscribing;
  }

  @Nullable Carried find(String pattern) {
    return byPattern.get(pattern);
  }

  int size() {
    return byPattern.size();
  }

  List<Carried> match(String topic) {
    return tree.match(topic);
  }

  /** Returns the patterns that were added after a version of this port's log. */
  Stream<String> laterThan(long version) {
    return newest <= version
        ? Stream.empty()
        : byPattern.values().stream()
            .filter(carried -> carried.version > version)
            .map(carried -> carried.pattern);
  }

  /** Returns the patterns that this port's side has begun to want since a version of the relay. */
  Stream<String> newSince(long relayVersion) {
    return port.core
        .publishing
        .interests()
        .filter(interest -> interest.portSince > relayVersion)
        .map(interest -> interest.added.pattern());
  }

  /** Returns a pattern that covers the interests in force that are later than a version. */
  Optional<String> doubted(long vouched) {
    return byPattern.values().stream()
        .filter(carried -> carried.version > vouched)
        .filter(carried ->
            carried.version <= subscribing.lateThrough || subscribing.isSettled(carried.version))
        .map(carried -> carried.pattern)
        .reduce((one, another) -> TopicNames.REST);
  }

  void onAdded(Downstream.RemoteInterest interest) {
    interest.portSince =
        port.others().stream()
            .limit(1)
            .flatMap(other -> Stream.ofNullable(other.interests.find(interest.added.pattern())))
            .flatMap(carried -> carried.wanting.stream())
            .filter(earlier -> earlier.owner.node == port.node)
            .mapToLong(earlier -> earlier.portSince)
            .findFirst()
            .orElse(++port.relay.version);
    for (RelayPort other : port.others()) {
      await(interest.owner, interest.added.version(), other, other.interests.carry(interest));
    }
  }

  /** Takes the version of the change that ended it, or 0 if its node does not wait for that. */
  void onRemoved(Downstream.RemoteInterest interest, long version) {
    for (RelayPort other : port.others()) {
      await(interest.owner, version, other, other.interests.drop(interest));
    }
  }

  void onHolder(Downstream.RemoteInterest interest) {
    port.others().forEach(other -> other.interests.reviewHold(interest.added.pattern()));
  }

  /** Subscribes for another port's node; returns the version that must settle. */
  long carry(Downstream.RemoteInterest interest) {
    String pattern = interest.added.pattern();
    if (Claims.isOfOneSite(pattern)) {
      return 0;
    }
    port.relay.version++;
    Carried carried = byPattern.computeIfAbsent(pattern, Carried::new);

    carried.wanting.add(interest);
    if (carried.version == 0) {
      tree.add(pattern, carried);
      carried.version = subscribing.announce(true, pattern, note(carried), null);
      newest = carried.version;
    } else {
      renew(carried);
    }
    reviewHold(carried);
    return carried.version;
  }

  /** Holds a pattern's publishers back for as long as a port is full, or lets them go. */
  void setFull(String pattern, RelayPort other, boolean full) {
    Carried carried = byPattern.get(pattern);
    if (carried != null && (full ? carried.full.add(other) : carried.full.remove(other))) {
      reviewHold(carried);
    }
  }

  void reviewHolds() {
    byPattern.values().forEach(this::reviewHold);
  }

  /** Tells this side's nodes which of their changes have come into force beyond the gateway. */
  void confirm() {
    for (Iterator<Downstream> nodes = waiting.iterator(); nodes.hasNext(); ) {
      Downstream downstream = nodes.next();
      long before = downstream.inForce();
      while (!downstream.awaited.isEmpty() && isMet(downstream.awaited.getFirst())) {
        downstream.awaited.removeFirst();
      }
      if (downstream.inForce() > before && downstream.peer.downstream == downstream) {
        port.node.send(downstream.synced(), downstream.peer.address);
      }
      if (downstream.awaited.isEmpty()) {
        nodes.remove();
      }
    }
  }

  private long drop(Downstream.RemoteInterest interest) {
    Carried carried = byPattern.get(interest.added.pattern());
    if (carried == null || !carried.wanting.remove(interest)) {
      return 0;
    }
    port.relay.version++;
    carried.full.removeIf(
        full -> carried.wanting.stream().noneMatch(other -> other.owner.node == full.node));
    reviewHold(carried);
    if (!carried.wanting.isEmpty()) {
      if (!interest.added.note().isEmpty()) {
        renew(carried);
      }
      return 0;
    }
    byPattern.remove(carried.pattern);
    tree.remove(carried.pattern, carried);
    return subscribing.announce(false, carried.pattern, "", null);
  }

  /**
   * Logs a pattern again, so that publishers write new tallies: the node that asks may be one that
   * returns, and has to learn what it has missed.
   */
  private void renew(Carried carried) {
    subscribing.log.append(false, true, carried.pattern, note(carried));
    if (carried.holder != null) {
      subscribing.hold(carried.pattern, carried.holder);
    }
    port.node.host.wakeNode();
  }

  private void reviewHold(String pattern) {
    Carried carried = byPattern.get(pattern);
    if (carried != null) {
      reviewHold(carried);
    }
  }

  private void reviewHold(Carried carried) {
    String holder = carried.wanting.isEmpty() ? null : holder(carried);
    if (!Objects.equals(holder, carried.holder)) {
      carried.holder = holder;
      subscribing.hold(carried.pattern, holder);
    }
  }

  private @Nullable String holder(Carried carried) {
    if (port.relay.paused) {
      return "gateway, which its operator has paused,";
    }
    for (Downstream.RemoteInterest interest : carried.wanting) {
      if (interest.holder != null) {
        return interest.owner.peer.relaying
            ? interest.holder
            : withNode(interest.holder, interest.owner.peer);
      }
    }
    return carried.full.isEmpty() ? null : carried.full.iterator().next().name;
  }

  private void await(Downstream downstream, long version, RelayPort other, long portVersion) {
    Awaited awaited = new Awaited(version, other, portVersion);
    if (version != 0 && !isMet(awaited)) {
      downstream.awaited.addLast(awaited);
      waiting.add(downstream);
    }
  }

  private boolean isMet(Awaited awaited) {
    return awaited.port().core.subscribing.isSettled(awaited.portVersion())
        || !port.relay.ports.contains(awaited.port());
  }

  /** Of several claims to a name, the earliest is the one that others must hear of. */
  private static String note(Carried carried) {
    String first = carried.wanting.iterator().next().added.note();
    return first.isEmpty()
        ? first
        : Collections.min(carried.wanting.stream().map(interest -> interest.added.note()).toList());
  }

  /** A note is short, and the node's name matters more than the end of the consumer's. */
  private static String withNode(String consumer, Peer peer) {
    String node = " on " + peer.origin.name();
    int room = Math.max(0, ControlCodec.MAX_NOTE_LENGTH - node.length());
    return consumer.substring(0, Math.min(room, consumer.length())) + node;
  }
}
