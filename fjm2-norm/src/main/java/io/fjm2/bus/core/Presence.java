package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.sender.NormSender;
import io.netty.util.collection.IntObjectHashMap;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the other nodes, tells them that we are alive, and evicts those that fall silent. */
final class Presence {
  /** Hears of arrivals and departures. */
  interface Listener {
    void onArrived(Peer peer);

    /** The peer has said goodbye, been evicted, or made way in a full table. */
    void onDeparted(Peer peer);
  }

  private static final int MAX_PEERS = 4096;
  private static final int MAX_DEPARTED = 1024;

  /** Counted in rounds, not time, so that a pause of our own does not cut the listening short. */
  private static final int LISTEN_ROUNDS = 12;

  private static final long LISTEN_INTERVAL_NS = MILLISECONDS.toNanos(15);
  private static final long ANSWER_INTERVAL_NS = MILLISECONDS.toNanos(10);
  private static final long HEARTBEAT_NS = MILLISECONDS.toNanos(500);

  private final NodeContext node;
  private final Listener listener;
  private final IntObjectHashMap<Peer> byId = new IntObjectHashMap<>();

  /** Kept so that a late packet does not revive a node, and a returning one finds its counts. */
  private final Map<Long, Peer> departed = new LinkedHashMap<>();

  /** The peers not yet found proven, oldest first, so that a flood costs no search of the table. */
  private final Set<Peer> unvetted = new LinkedHashSet<>();

  private int roundsLeft;
  private long helloAtNs;
  private long lastHelloNs;
  private int onThisHost;
  private boolean disagreed;

  Presence(NodeContext node, Listener listener) {
    this.node = node;
    this.listener = listener;
    roundsLeft = node.settings.alone() ? 0 : LISTEN_ROUNDS + 1;
  }

  boolean isListening() {
    return roundsLeft > 0;
  }

  @Nullable Peer find(int normId) {
    return byId.get(node.settings.family(normId));
  }

  /** Returns the peer that sent a control message, or null if the message is to be ignored. */
  @Nullable Peer onControl(Control message, InetSocketAddress from, long nowNs) {
    Peer peer = find(CoreSettings.nodeId(message.origin()));
    if (peer == null) {
      peer = admit(message, from, nowNs);
    }
    if (peer == null || peer.origin.id() != message.origin()) {
      return null;
    }
    peer.address = from;
    peer.heardAtNs = nowNs;
    peer.sending |= message.sending();
    if (message.body() instanceof Control.Hello hello) {
      answer(hello);
    }
    return peer;
  }

  /** A newcomer that disagrees with the domain fails; those that were there only say so. */
  void onOtherTerms(Control message, InetSocketAddress from) {
    node.counters.increment(Counter.FOREIGN_DATAGRAMS);
    if (!(message.body() instanceof Control.Hello hello)) {
      return;
    }
    Terms ours = node.settings.terms();
    String text =
        "Node "
            + CoreSettings.origin(
                    message.origin(), message.pid(), from.getAddress().getHostAddress())
                .name()
            + " has "
            + message.terms().against(ours)
            + " and this one has "
            + ours.against(message.terms())
            + ", so they cannot talk: give every node of the domain the same.";
    if (isListening()) {
      if (!disagreed) {
        disagreed = true;
        node.send(new Control.Hello(false), null); // or it might never learn that we were here
      }
      node.host.onFault(text);
    } else {
      node.host.warn("terms", text);
      answer(hello);
    }
  }

  /** Sends the heartbeat if it is due; returns when it next is. */
  long poll(long nowNs) {
    if (nowNs >= helloAtNs) {
      if (roundsLeft > 0 && --roundsLeft == 0) {
        node.host.onProgress();
      }
      node.send(new Control.Hello(isListening()), null);
      lastHelloNs = nowNs;
      helloAtNs = nowNs + (isListening() ? LISTEN_INTERVAL_NS : HEARTBEAT_NS);
    }
    return helloAtNs;
  }

  void evictSilent(long nowNs) {
    for (int i = node.peers.size() - 1; i >= 0; i--) {
      Peer peer = node.peers.get(i);
      if (nowNs - peer.heardAtNs > NormSender.EVICTION_NS) {
        if (peer.isProven()) {
          node.counters.increment(Counter.EVICTIONS);
          node.host.warn(
              "evicted",
              "Node " + peer.origin.name() + " has been silent for 10 s and is no longer awaited.");
        }
        remove(peer);
      }
    }
  }

  void remove(Peer peer) {
    node.peers.remove(peer);
    unvetted.remove(peer);
    byId.remove(node.settings.family(peer.nodeId));
    if (!peer.displaced) {
      departed.put(peer.origin.id(), peer);
      if (departed.size() > MAX_DEPARTED) {
        departed.remove(departed.keySet().iterator().next());
      }
    }
    countOnThisHost(peer, -1);
    listener.onDeparted(peer);
  }

  private void answer(Control.Hello hello) {
    if (hello.asking() && !isListening()) {
      helloAtNs = Math.min(helloAtNs, lastHelloNs + ANSWER_INTERVAL_NS);
    }
  }

  private @Nullable Peer admit(Control message, InetSocketAddress from, long nowNs) {
    Peer peer = departed.get(message.origin());
    if ((peer != null && peer.saidGoodbye) || !makeRoom()) {
      return null;
    }
    if (peer == null) {
      peer = new Peer(message, from, node.host.isThisHost(from.getAddress()));
      peer.firstHeardAtNs = nowNs;
    }
    departed.remove(message.origin());
    node.peers.add(peer);
    unvetted.add(peer);
    byId.put(node.settings.family(peer.nodeId), peer);
    countOnThisHost(peer, 1);
    listener.onArrived(peer);
    return peer;
  }

  /** In a full table, the oldest peer that may be invented gives way. */
  private boolean makeRoom() {
    if (node.peers.size() >= MAX_PEERS) {
      node.counters.increment(Counter.TABLE_OVERFLOWS);
      node.host.warn("peers", "Over " + MAX_PEERS + " nodes were heard in this domain: split it.");
    }
    while (node.peers.size() >= MAX_PEERS && !unvetted.isEmpty()) {
      Peer oldest = unvetted.iterator().next();
      unvetted.remove(oldest);
      if (!oldest.isProven()) {
        oldest.displaced = true;
        remove(oldest);
      }
    }
    return node.peers.size() < MAX_PEERS;
  }

  private void countOnThisHost(Peer peer, int change) {
    if (peer.onThisHost) {
      onThisHost += change;
      node.host.setLoopback(onThisHost > 0);
    }
  }
}
