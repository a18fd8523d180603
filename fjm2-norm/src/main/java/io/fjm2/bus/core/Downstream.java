package io.fjm2.bus.core;

import io.fjm2.bus.wire.Control;
import io.fjm2.norm.sender.Member;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One subscriber's link to this node: its interests, and its membership of our lanes. */
final class Downstream {
  /** One of its patterns. */
  static final class RemoteInterest {
    final Downstream owner;
    final Control.Change added;

    /** The consumer that holds this pattern's topics back, if one does. */
    @Nullable String holder;

    RemoteInterest(Downstream owner, Control.Change added) {
      this.owner = owner;
      this.added = added;
    }
  }

  final Peer peer;
  final int grant;
  final Retry retry = new Retry();
  final Map<String, RemoteInterest> interests = new HashMap<>();

  /** By lane, and guarded by that lane's lock too. */
  final @Nullable Member[] members = new Member[Lane.COUNT];

  /** By lane, the version up to which that stream has been declared complete for it. */
  final long[] admitted = new long[Lane.COUNT];

  /** The subscriber's; 0 until it has spoken. */
  int link;

  long version;
  long lastAddedVersion;

  /** Whether it has told us all its interests since the roll was last called. */
  boolean answered;

  /** The last request, to notice that our unicast answer to it did not arrive. */
  Control.@Nullable Interest lastRequest;

  /** Whether it was dropped without a goodbye. */
  volatile boolean evicted;

  Downstream(Peer peer, int grant) {
    this.peer = peer;
    this.grant = grant;
  }
}
