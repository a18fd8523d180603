package io.fjm2.bus.core;

import io.fjm2.bus.wire.Control;
import io.fjm2.norm.sender.Member;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One subscriber's link to this node: its interests, and its membership of our lanes. */
final class Downstream {
  /** One of its patterns. */
  static final class RemoteInterest {
    final Downstream owner;
    final Control.Change added;

    /** At a gateway, its version when this port last began to want the pattern. */
    long portSince;

    /** The consumer that holds this pattern's topics back, if one does. */
    @Nullable String holder;

    RemoteInterest(Downstream owner, Control.Change added) {
      this.owner = owner;
      this.added = added;
    }
  }

  final NodeContext node;
  final Peer peer;
  final int grant;
  final Retry retry = new Retry();
  final Map<String, RemoteInterest> interests = new HashMap<>();

  /** By lane, and guarded by that lane's lock too. */
  final @Nullable Member[] members;

  /** By lane, the version up to which that stream has been declared complete for it. */
  final long[] admitted;

  /** By lane, the last mark that it has answered, if it is a gateway. Guarded like the members. */
  final long[] passed;

  /** At a gateway, its changes that have yet to come into force at the other ports. */
  final ArrayDeque<RelayInterests.Awaited> awaited = new ArrayDeque<>(0);

  /** The subscriber's; 0 until it has spoken. */
  int link;

  long version;
  long lastAddedVersion;

  /** Whether it has told us all its interests since the roll was last called. */
  boolean answered;

  /** The last request, to notice that our unicast answer to it did not arrive. */
  Control.@Nullable Interest lastRequest;

  /** When it was last found silent, which explains a stall by itself. */
  long silentAtNs;

  /** Whether it was dropped without a goodbye. */
  volatile boolean evicted;

  Downstream(NodeContext node, Peer peer, int grant) {
    this.node = node;
    this.peer = peer;
    this.grant = grant;
    members = new Member[node.settings.laneCount()];
    admitted = new long[members.length];
    passed = new long[members.length];
  }

  long inForce() {
    return awaited.isEmpty() ? version : awaited.getFirst().version() - 1;
  }

  Control.Synced synced() {
    return new Control.Synced(peer.nodeId, link, grant, version, inForce());
  }
}
