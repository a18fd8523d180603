package io.fjm2.bus.core;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.LogText;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The send path of one thread at a time. A send either happens whole or says what it must wait for;
 * it takes only its lane's lock unless the topic has subscribers on this node.
 */
public final class Outflow {
  /** What each message of a commit counts towards the size limit, beside its bytes. */
  public static final int COMMIT_OVERHEAD_BYTES = 64;

  private static final String ROLL_CALL = "the other nodes to say what they want";

  private final NodeContext node;
  private final Publishing publishing;
  private final Router router;
  private final @Nullable Inbox ownInbox;
  private final Consumer<Audience> onAudience;
  private @Nullable Audience lastAudience;
  private @Nullable String obstacle;
  private boolean audienceChanged;
  private Lane.Need need = Lane.Need.NOTHING;

  Outflow(
      NodeContext node,
      Publishing publishing,
      Router router,
      @Nullable Inbox ownInbox,
      Consumer<Audience> onAudience) {
    this.node = node;
    this.publishing = publishing;
    this.router = router;
    this.ownInbox = ownInbox;
    this.onAudience = onAudience;
  }

  /** Returns what the last refused send must wait for, worded to follow "waiting for". */
  public String obstacle() {
    return requireNonNull(obstacle);
  }

  /**
   * Says whether the roll call that precedes a node's first send is over, and starts it if need be.
   */
  public boolean isReady() {
    node.lock.lock();
    try {
      publishing.startSending();
      return publishing.isRollCalled() || !obstruct(ROLL_CALL);
    } finally {
      node.lock.unlock();
    }
  }

  /**
   * Tries to send.
   *
   * @param confirm whether the future should wait for every subscribing node
   * @return null if nothing was sent, for the reason in {@link #obstacle}
   * @throws IllegalArgumentException if the topic's name is bad
   * @throws IllegalStateException if a listener has overfilled its own backlog
   */
  public @Nullable CompletableFuture<Void> trySend(
      String topic, Outgoing message, boolean confirm) {
    TopicState state = publishing.topics.find(topic);
    Lane lane =
        publishing.lane(state == null ? groupOf(topic) : state.group, message.style.priority());
    Route route = state == null ? null : state.routes[lane.slot];
    if (route != null && route.local().isEmpty()) {
      CompletableFuture<Void> result = null;
      boolean current;
      lane.lock.lock();
      try {
        current = route.version() == node.routesVersion();
        if (current && !isObstructed(lane, route)) {
          result = write(lane, route, message, confirm);
        }
      } finally {
        lane.lock.unlock();
      }
      if (current) {
        return wake(lane, result);
      }
    }
    return wake(lane, sendUnderNodeLock(lane, topic, message, confirm));
  }

  /**
   * Tries to send messages that each node must get all or none of, on the highest of their lanes.
   */
  public @Nullable CompletableFuture<Void> tryCommit(List<String> topics, List<Outgoing> messages) {
    // A commit that spans groups goes to group 0, which every node is in.
    int group = topics.stream().mapToInt(this::groupOf).reduce((a, b) -> a == b ? a : 0).orElse(0);
    Lane lane =
        publishing.lane(
            group, messages.stream().mapToInt(message -> message.style.priority()).max().orElse(0));
    CompletableFuture<Void> result = null;
    node.lock.lock();
    lane.lock.lock();
    try {
      if (isReady()) {
        List<Route> routes = topics.stream().map(topic -> route(topic, lane)).toList();
        if (routes.stream().noneMatch(route -> isHeldLocally(route) || isObstructed(lane, route))) {
          result = commit(lane, routes, messages);
        }
      }
    } finally {
      lane.lock.unlock();
      node.lock.unlock();
    }
    return wake(lane, result);
  }

  private @Nullable CompletableFuture<Void> sendUnderNodeLock(
      Lane lane, String topic, Outgoing message, boolean confirm) {
    node.lock.lock();
    try {
      CompletableFuture<Void> result;
      Route route;
      lane.lock.lock();
      try {
        if (!isReady()) {
          return null;
        }
        route = route(topic, lane);
        if (isHeldLocally(route) || isObstructed(lane, route)) {
          return null;
        }
        result = write(lane, route, message, confirm);
      } finally {
        lane.lock.unlock();
      }
      deliverLocally(route, message);
      router.handOver();
      return result;
    } finally {
      node.lock.unlock();
    }
  }

  private CompletableFuture<Void> write(Lane lane, Route route, Outgoing message, boolean confirm) {
    long start = lane.position();
    lane.write(route, message, Math.max(1, message.timestamp), false);
    return finish(lane, route.audience(), start, confirm);
  }

  private CompletableFuture<Void> commit(Lane lane, List<Route> routes, List<Outgoing> messages) {
    Audience everyone =
        lane.audience(routes.stream().flatMap(route -> route.audience().nodes.stream()));
    long start = lane.position();
    long nowMs = node.host.wallClockMs();
    lane.writeCommitBoundary(everyone, true);
    for (int i = 0; i < routes.size(); i++) {
      lane.write(routes.get(i), messages.get(i), nowMs, true);
      deliverLocally(routes.get(i), messages.get(i));
    }
    lane.writeCommitBoundary(everyone, false);
    router.handOver();
    return finish(lane, everyone, start, true);
  }

  private CompletableFuture<Void> finish(
      Lane lane, Audience audience, long start, boolean confirm) {
    Lane.Need needed = lane.owe(audience, start);
    if (needed != Lane.Need.NOTHING) {
      need = needed;
    }
    if (audience != lastAudience) {
      lastAudience = audience;
      audienceChanged = true;
    }
    return confirm ? lane.confirmation(audience) : Lane.CONFIRMED;
  }

  /** Does what must follow a send with no lock held. */
  private @Nullable CompletableFuture<Void> wake(
      Lane lane, @Nullable CompletableFuture<Void> result) {
    if (audienceChanged) {
      audienceChanged = false;
      onAudience.accept(requireNonNull(lastAudience));
    }
    if (need != Lane.Need.NOTHING) {
      if (need == Lane.Need.WAKING) {
        node.host.driveLane(lane.index);
        Inbox.expectAnswer();
      } else {
        node.host.helpLane(lane.index);
      }
      need = Lane.Need.NOTHING;
    }
    return result;
  }

  private void deliverLocally(Route route, Outgoing message) {
    List<LocalInterest> interests = route.local();
    if (!interests.isEmpty()) {
      Envelope envelope =
          new Envelope(
              node.settings.origin(),
              route.topic().name,
              message.style,
              message.id,
              message.timestamp,
              message.copyPayload(),
              message.headLength,
              message.localSender,
              0);
      for (int i = 0; i < interests.size(); i++) {
        interests.get(i).offer(envelope);
      }
    }
  }

  private boolean isObstructed(Lane lane, Route route) {
    return obstruct(route.hold() != null ? route.hold() : lane.obstacle(route.audience()));
  }

  private boolean isHeldLocally(Route route) {
    for (int i = 0; i < route.local().size(); i++) {
      LocalInterest interest = route.local().get(i);
      if (interest.isOverdrawn(ownInbox)) {
        throw new IllegalStateException(
            "A listener has sent far more to "
                + LogText.printable(route.topic().name)
                + " than its own session has consumed: consume that topic in another session, or raise maxBacklog.");
      }
      String holder = interest.holder(ownInbox);
      if (holder != null) {
        return obstruct(slowConsumer(holder, node.settings.origin()));
      }
    }
    return false;
  }

  private boolean obstruct(@Nullable String reason) {
    if (reason != null) {
      obstacle = reason;
    }
    return reason != null;
  }

  private int groupOf(String topic) {
    return Groups.of(topic, node.settings.terms().groups());
  }

  /** Needs both locks. */
  private Route route(String topic, Lane lane) {
    TopicState known = publishing.topics.find(topic);
    Route route = known == null ? null : known.routes[lane.slot];
    if (route != null && route.version() == node.routesVersion()) {
      return route;
    }
    TopicState state = publishing.topics.open(topic);
    List<Downstream.RemoteInterest> wanted = publishing.match(topic);
    String hold =
        wanted.stream()
            .filter(interest -> interest.holder != null)
            .findFirst()
            .map(interest ->
                slowConsumer(requireNonNull(interest.holder), interest.owner.peer.origin))
            .orElse(null);
    Audience audience = lane.audience(wanted.stream().map(interest -> interest.owner));
    route = new Route(node.routesVersion(), state, audience, router.match(topic), hold);
    state.routes[lane.slot] = route;
    return route;
  }

  private static String slowConsumer(String consumer, Origin origin) {
    return "the slow consumer " + consumer + " of node " + origin.name();
  }
}
