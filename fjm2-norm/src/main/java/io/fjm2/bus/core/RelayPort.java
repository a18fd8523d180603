package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.bus.message.Origin;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** One node of a {@link Relay}. Safe for any thread. */
public final class RelayPort {
  /**
   * Running totals of what has come in through a port, or gone out.
   *
   * @param topic or empty for all topics together
   * @param outward whether it left the gateway by this port
   * @param messages how many
   * @param bytes of their payloads
   */
  public record Traffic(String topic, boolean outward, long messages, long bytes) {}

  /** How often to look whether a full port has drained. */
  private static final long RECHECK_NS = MILLISECONDS.toNanos(1);

  private static final long SWEEP_NS = SECONDS.toNanos(5);

  public final BusCore core;

  final Relay relay;
  final String name;
  final NodeContext node;
  final RelayTopics topics = new RelayTopics(this);
  final RelayInterests interests;
  final RelayOutflow outflow;
  final RelayedOrigins<Passage> origins;

  /** The inflows that have been held back or had marks to answer, until their link ends. */
  final Set<RelayInflow> busy = new LinkedHashSet<>();

  boolean lastSaidGoodbye;

  private final Relay.Side side;
  private long sweepAtNs;
  private boolean linked;

  RelayPort(Relay relay, String name, Relay.Side side, NodeContext node, RandomGenerator random) {
    this.relay = relay;
    this.name = name;
    this.side = side;
    this.node = node;
    core = new BusCore(node, random, this);
    interests = new RelayInterests(this);
    outflow = new RelayOutflow(this);
    origins = new RelayedOrigins<>(Passage::new, relay::cacheSize);
  }

  /**
   * Says whether a node is there, and each end has put the other's interests in force. It then
   * stays so while that node does.
   */
  public boolean isLinked() {
    return node.locked(() -> linked);
  }

  /** Returns the totals both ways, and then those of the busiest topics. */
  public List<Traffic> traffic(int mostTopics) {
    return node.locked(() -> topics.traffic(mostTopics));
  }

  /** Takes the port out of its relay: its nodes are no longer awaited, and count as vanished. */
  public void close() {
    node.locked(() -> {
      core.dropPeers();
      relay.version++;
      relay.ports.remove(this);
      relay.ports.forEach(port -> port.forget(node));
      return true;
    });
  }

  /** Returns the ports that this one passes messages to, and gets them from. */
  List<RelayPort> others() {
    if (!relay.ports.contains(this)) {
      return List.of();
    }
    return relay.ports.stream()
        .filter(port -> port != this && (side == Relay.Side.LOCAL || port.side == Relay.Side.LOCAL))
        .toList();
  }

  void join() {
    core.publishing.callRoll();
    for (RelayPort other : others()) {
      node.sending = true;
      other.node.sending = true;
      other.core.publishing.interests().forEach(interests::carry);
    }
    // Their owners were told long ago that these are in force.
    core.subscribing.lateThrough = core.subscribing.log.version();
  }

  /** Passes on that an origin's last messages may be missing. */
  void doubt(Origin origin, boolean vanished, String pattern) {
    others().forEach(port -> port.outflow.doubt(origin, vanished, pattern));
  }

  long poll(long nowNs) {
    relay.weigh();
    interests.confirm();
    long deadlineNs = outflow.release() ? Long.MAX_VALUE : nowNs + RECHECK_NS;
    for (Iterator<RelayInflow> inflows = busy.iterator(); inflows.hasNext(); ) {
      RelayInflow inflow = inflows.next();
      if (inflow.upstream.link == 0) {
        inflows.remove();
      } else {
        deadlineNs = Math.min(deadlineNs, inflow.isBlocked() ? nowNs + RECHECK_NS : Long.MAX_VALUE);
        deadlineNs = Math.min(deadlineNs, inflow.marks.poll(nowNs));
      }
    }
    if (nowNs >= sweepAtNs) {
      sweepAtNs = nowNs + SWEEP_NS;
      outflow.endStaleCommits(nowNs);
    }
    if (linked != core.hasPeer(peer -> linked || isInStep(peer))) {
      linked = !linked;
      node.host.onLinked(linked, lastSaidGoodbye);
    }
    return deadlineNs;
  }

  /** A closed port holds megabytes, which nothing here may keep alive. */
  private void forget(NodeContext closed) {
    topics.forgetRoutes();
    core.subscribing.inflows().forEach(inflow -> ((RelayInflow) inflow).marks.forget(closed));
    node.host.wakeNode();
  }

  private boolean isInStep(Peer peer) {
    return peer.downstream != null
        && peer.downstream.answered
        && peer.downstream.awaited.isEmpty()
        && (peer.upstream == null
            ? !peer.relaying // a client that only subscribes
            : peer.upstream.grant != 0 && peer.upstream.inForce >= core.subscribing.lateThrough);
  }
}
