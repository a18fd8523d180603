package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fjm2.bus.wire.Tally;
import org.jspecify.annotations.Nullable;

/** This node's link to one publisher: how much of our interests it knows. */
final class Upstream {
  final Peer peer;
  final Retry retry = new Retry();
  final @Nullable Inflow<?>[] inflows;

  /** Ours, and new whenever we start afresh with the publisher; 0 while it is evicted. */
  int link;

  /** The publisher's, and new whenever it starts afresh with us; 0 until it has answered. */
  int grant;

  /** The version of our interests that it has confirmed. */
  long synced;

  /** The version at the start of this link, which needs to hear of no earlier ending. */
  long linkedAt;

  /** The version that is in force beyond it too, if it is a gateway. */
  long inForce;

  /** The version that the last requests would bring it to. */
  long told;

  /** Interests up to this version were in force at a time when it may not have known them. */
  long missedThrough;

  /** When it had caught up with those. */
  long caughtUpAtNs;

  /** Whether it is waiting to hear from us, though nothing has changed. */
  boolean prompted;

  Upstream(Peer peer, int lanes) {
    this.peer = peer;
    inflows = new Inflow<?>[lanes];
  }

  /** Returns the version up to which it needs no ending any more. */
  long needsAfter() {
    return Math.max(synced, linkedAt);
  }

  /** Returns how long ago it last lacked an interest of this version that was in force. */
  long lapseMs(long version, long nowNs) {
    if (version > missedThrough) {
      return Tally.NO_LAPSE;
    }
    return inForce < missedThrough ? 0 : NANOSECONDS.toMillis(nowNs - caughtUpAtNs);
  }
}
