package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.api.LogText;
import io.fjm2.api.LossListener;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.inbox.SubscriptionSettings;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.norm.drive.PacketHandler;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One node of a bus.
 *
 * <p>The driver hands in each datagram, and calls {@link #poll} after every batch of them, when
 * woken and at the time that it last returned; likewise {@link Lane#poll}. Nothing here waits:
 * callers test a condition again after {@link CoreHost#onProgress}. Safe for any thread.
 */
public final class BusCore implements PacketHandler {
  private static final long TICK_NS = MILLISECONDS.toNanos(250);

  /** While a backlog is full, it is the tick that lets expiry relieve it. */
  private static final long FULL_TICK_NS = MILLISECONDS.toNanos(100);

  /** A longer gap between ticks means that we were paused, and cannot judge others' silence. */
  private static final long OWN_PAUSE_NS = SECONDS.toNanos(1);

  private static final int GOODBYES = 8;
  private static final long GOODBYE_INTERVAL_NS = MILLISECONDS.toNanos(1);

  final Subscribing subscribing;
  final Publishing publishing;

  private final NodeContext node;
  private final Presence presence;
  private final @Nullable RelayPort port;
  private final Claims claims;
  private final Statuses statuses;
  private final Reception reception;
  private long tickedAtNs;
  private long judgeFromNs;
  private boolean leaving;
  private int goodbyes;
  private long goodbyeAtNs;

  public BusCore(CoreSettings settings, CoreHost host, RandomGenerator random, Counters counters) {
    this(new NodeContext(settings, host, counters, null), random, null);
  }

  BusCore(NodeContext node, RandomGenerator random, @Nullable RelayPort port) {
    this.node = node;
    this.port = port;
    subscribing = new Subscribing(node, port);
    claims = new Claims(node, subscribing);
    publishing = new Publishing(node, claims::onRemoteInterest, port);
    presence = new Presence(node, new Membership());
    statuses = new Statuses(node, subscribing, publishing);
    reception = new Reception(node, presence, subscribing, publishing, statuses, port, random);
    tickedAtNs = node.host.nanoTime() - TICK_NS;
  }

  public int laneCount() {
    return publishing.lanes.length;
  }

  public Lane lane(int index) {
    return publishing.lanes[index];
  }

  @Override
  public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    reception.onDatagram(datagram, from, nowNs);
  }

  @Override
  public long poll() {
    node.lock.lock();
    try {
      long nowNs = node.host.nanoTime();
      // Feedback first: a publisher may be waiting, and waking consumers takes a while.
      long feedbackAtNs =
          Math.min(
              port == null || leaving ? Long.MAX_VALUE : port.poll(nowNs), reception.poll(nowNs));
      subscribing.router.handOver();
      if (leaving) {
        return sayGoodbye(nowNs);
      }
      if (nowNs >= tickAtNs()) {
        tick(nowNs);
      }
      long deadlineNs = Math.min(tickAtNs(), Math.min(feedbackAtNs, presence.poll(nowNs)));
      deadlineNs = Math.min(deadlineNs, subscribing.poll(presence.isListening(), nowNs));
      return Math.min(deadlineNs, publishing.poll(presence.isListening(), nowNs));
    } finally {
      node.lock.unlock();
    }
  }

  /** Returns a send path; {@code onAudience} hears of each audience that it writes to. */
  public Outflow newOutflow(@Nullable Inbox ownInbox, Consumer<Audience> onAudience) {
    return new Outflow(node, publishing, subscribing.router, ownInbox, onAudience);
  }

  /**
   * Subscribes; the promise of later messages holds once {@link #isInForce} says so.
   *
   * @throws IllegalArgumentException if the pattern is bad
   * @throws IllegalStateException if the node has too many
   */
  public Subscription subscribe(Inbox inbox, SubscriptionSettings settings) {
    TopicNames.checkPattern(settings.pattern());
    return locked(() -> {
      Router router = subscribing.router;
      if (router.interests().size() >= Publishing.MAX_INTERESTS
          && router.find(settings.pattern()) == null) {
        throw new IllegalStateException(
            "This process subscribes to "
                + Publishing.MAX_INTERESTS
                + " different topics already: close some consumers, or use wildcards.");
      }
      return router.subscribe(inbox, settings);
    });
  }

  public boolean isInForce(String pattern) {
    return locked(() -> {
      LocalInterest interest = subscribing.router.find(pattern);
      return interest == null || subscribing.isSettled(interest.version);
    });
  }

  public boolean isSettled(long version) {
    return locked(() -> subscribing.isSettled(version));
  }

  public List<Subscription> subscriptionsOf(LossListener losses) {
    return locked(() -> subscribing.router.subscriptionsOf(losses));
  }

  /** Says whether this node knows of the others' interests, and begins to find out if not. */
  public boolean knowsInterests() {
    return locked(() -> {
      if (!node.tracking) {
        publishing.callRoll();
      }
      return publishing.isRollCalled();
    });
  }

  /**
   * Returns a number that changes whenever an answer of {@link #hasSubscriber} may have. Takes no
   * lock.
   */
  public long routesVersion() {
    return node.routesVersion();
  }

  /** Says whether any node is known to want a topic. */
  public boolean hasSubscriber(String topic) {
    return locked(
        () -> !subscribing.router.match(topic).isEmpty() || !publishing.match(topic).isEmpty());
  }

  /**
   * Claims a name, once {@link #knowsInterests}; {@code onLost} runs under the node's lock.
   *
   * @throws IllegalStateException naming the node that holds it, if one does
   */
  public Claims.Held claim(String name, Runnable onLost) {
    String pattern = Claims.pattern(name);
    return locked(() -> {
      Optional<String> holder = claimant(name);
      if (holder.isPresent()) {
        throw new IllegalStateException(
            "'"
                + LogText.printable(name)
                + "' is in use by node "
                + holder.get()
                + ": choose another, or, if that node has died, wait 10 s.");
      }
      return claims.add(pattern, onLost);
    });
  }

  /** Names the node that holds a name, if one does. */
  public Optional<String> claimant(String name) {
    String pattern = Claims.pattern(name);
    return locked(() ->
        claims.holds(pattern)
            ? Optional.of(node.settings.origin().name())
            : publishing.match(pattern).stream().map(Claims::claimant).findFirst());
  }

  /** Gives up a claim; returns whether it still stood. */
  public boolean release(Claims.Held claim) {
    return locked(() -> claims.release(claim));
  }

  public Statuses statuses() {
    return statuses;
  }

  /** Says whether this node has yet to finish listening for the others. */
  public boolean isListening() {
    return locked(presence::isListening);
  }

  /** Begins to say goodbye, and fails the confirmations that are still pending with this cause. */
  public void leave(Exception cause) {
    locked(() -> leaving = true);
    for (Lane lane : publishing.lanes) {
      lane.abort(cause);
    }
    node.host.wakeNode();
  }

  /** Says whether every subscriber has confirmed all that it is owed. */
  public boolean isDrained() {
    return locked(publishing::isDrained);
  }

  /** Says whether it is drained, and every publisher knows of its holds. */
  public boolean isIdle() {
    return locked(() -> publishing.isDrained() && subscribing.areHoldsKnown());
  }

  public boolean hasLeft() {
    return locked(() -> goodbyes == GOODBYES);
  }

  boolean hasPeer(Predicate<Peer> test) {
    return node.peers.stream().anyMatch(test);
  }

  void dropPeers() {
    List.copyOf(node.peers).forEach(presence::remove);
  }

  private long tickAtNs() {
    return tickedAtNs + (subscribing.router.hasFullBacklog() ? FULL_TICK_NS : TICK_NS);
  }

  private void tick(long nowNs) {
    if (nowNs - tickAtNs() > OWN_PAUSE_NS) {
      judgeFromNs = nowNs + NodeContext.ANSWER_WAIT_NS;
    }
    tickedAtNs = nowNs;
    subscribing.tick(nowNs);
    publishing.watchClock(nowNs);
    if (nowNs >= judgeFromNs) {
      presence.evictSilent(nowNs);
      publishing.checkMembers(nowNs);
    }
  }

  private long sayGoodbye(long nowNs) {
    if (goodbyes < GOODBYES && nowNs >= goodbyeAtNs) {
      publishing.sayGoodbye();
      goodbyeAtNs = ++goodbyes < GOODBYES ? nowNs + GOODBYE_INTERVAL_NS : Long.MAX_VALUE;
      node.host.onProgress();
    }
    return goodbyeAtNs;
  }

  private <T> T locked(Supplier<T> action) {
    return node.locked(action);
  }

  /** Keeps both halves of the node in step with the table of peers. */
  private final class Membership implements Presence.Listener {
    @Override
    public void onArrived(Peer peer) {
      if (node.tracking) {
        publishing.link(peer);
      }
    }

    @Override
    public void onDeparted(Peer peer) {
      if (port != null) {
        port.lastSaidGoodbye = peer.saidGoodbye;
      }
      if (peer.upstream != null) {
        subscribing.onDeparted(peer.upstream);
      }
      if (peer.downstream != null) {
        publishing.unlink(peer.downstream, !peer.saidGoodbye);
      }
      reception.forget(peer);
    }
  }
}
