package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.NodeStatus;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.wire.Control;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Another node. */
final class Peer {
  final Origin origin;
  final int nodeId;
  final boolean onThisHost;

  /** Whether it is a gateway. */
  final boolean relaying;

  InetSocketAddress address;
  long heardAtNs;
  long firstHeardAtNs;
  boolean sending;
  boolean saidGoodbye;

  /** Its answer to our last inquiry, if we have made one. */
  @Nullable NodeStatus status;

  /** Whether it was dropped from a full table as probably invented. */
  boolean displaced;

  /** Our link to it as a subscriber, if it tracks interests. It outlives an eviction. */
  @Nullable Upstream upstream;

  /** Its link to us as a subscriber, if we track interests. */
  @Nullable Downstream downstream;

  Peer(Control first, InetSocketAddress address, boolean onThisHost) {
    origin =
        CoreSettings.origin(first.origin(), first.pid(), address.getAddress().getHostAddress());
    nodeId = CoreSettings.nodeId(first.origin());
    relaying = first.relaying();
    this.address = address;
    this.onThisHost = onThisHost;
  }

  /** Says whether it has done more than one forged packet could. */
  boolean isProven() {
    return heardAtNs - firstHeardAtNs > SECONDS.toNanos(1)
        || (upstream != null && upstream.grant != 0)
        || (downstream != null && downstream.link != 0);
  }
}
