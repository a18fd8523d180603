package io.fjm2.bus.core;

import org.jspecify.annotations.Nullable;

/** This node's link to one publisher: how much of our interests it knows. */
final class Upstream {
  final Peer peer;
  final Retry retry = new Retry();
  final @Nullable Inflow[] inflows = new Inflow[Lane.COUNT];

  /** Ours, and new whenever we start afresh with the publisher; 0 while it is evicted. */
  int link;

  /** The publisher's, and new whenever it starts afresh with us; 0 until it has answered. */
  int grant;

  /** The version of our interests that it has confirmed. */
  long synced;

  /** Interests up to this version were in force at a time when it may not have known them. */
  long missedThrough;

  /** Whether it is waiting to hear from us, though nothing has changed. */
  boolean prompted;

  Upstream(Peer peer) {
    this.peer = peer;
  }
}
