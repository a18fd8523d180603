package io.fjm2.norm.tunnel;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.LogText;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls one address until its process answers, and whenever that stops. Guarded by the tunnel's
 * lock.
 */
final class Dialer {
  private static final Logger LOG = LoggerFactory.getLogger(Dialer.class);

  private static final long INTERVAL_NS = MILLISECONDS.toNanos(250);

  // Counted in intervals without an answer.
  private static final int TCP_AFTER = 6;
  private static final int SLOWER_AFTER = 40;
  private static final int RESOLVE_EVERY = 40;

  final int id;
  final InetSocketAddress target;
  @Nullable Remote remote;

  private final Tunnel tunnel;
  private volatile @Nullable InetSocketAddress address;
  private volatile boolean resolving;
  private volatile boolean ourselves;
  private @Nullable TcpWay tcp;
  private int silences;
  private int tries;
  private long dueNs;

  Dialer(Tunnel tunnel, int id, InetSocketAddress target) {
    this.tunnel = tunnel;
    this.id = id;
    this.target = target;
  }

  /** Returns when to call again. */
  long poll(long nowNs) {
    if (nowNs >= dueNs && !ourselves) {
      boolean linked = remote != null && remote.isReached(nowNs);
      if (linked) {
        silences = 0;
      } else {
        call(nowNs);
      }
      dueNs = nowNs + INTERVAL_NS;
      // Over TCP, go on trying UDP. Otherwise check now and then who is at the address.
      InetSocketAddress to = address;
      if (linked
          && to != null
          && ++tries % (requireNonNull(remote).answersByUdp(nowNs) ? RESOLVE_EVERY : TCP_AFTER)
              == 0) {
        askByUdp(to, nowNs);
      }
    }
    return ourselves ? Long.MAX_VALUE : dueNs;
  }

  private void call(long nowNs) {
    InetSocketAddress to = address;
    if (silences % RESOLVE_EVERY == 0 || (to == null && silences % TCP_AFTER == 0)) {
      resolve();
    }
    if (++silences == SLOWER_AFTER && remote == null) {
      LOG.warn(
          "No answer from {}: {}",
          LogText.printable(target.getHostString()) + ":" + target.getPort(),
          to == null
              ? "the name does not resolve."
              : "check that fjm2d runs there with the same key, and that the firewall lets UDP or TCP in.");
    }
    if (to == null || (silences > SLOWER_AFTER && silences % 4 != 0)) {
      return;
    }
    askByUdp(to, nowNs);
    TcpWay connection = tcp;
    if (connection != null && connection.isOpen()) {
      tunnel.greeter.ask(connection, null, id, Hail.SMALL, nowNs);
    }
    // One that is open may be deep in its back-off after an outage.
    if (silences % (silences > SLOWER_AFTER ? 2 * TCP_AFTER : TCP_AFTER) == 0) {
      tcp = tunnel.tcp.connect(to);
    }
  }

  private void askByUdp(InetSocketAddress to, long nowNs) {
    if (tunnel.reachesByUdp(to.getAddress())) {
      tunnel.greeter.ask(tunnel.udpTo(to), null, id, Hail.SMALL, nowNs);
    }
  }

  /** On a thread of its own, since a name server may take long. */
  private void resolve() {
    if (resolving) {
      return;
    }
    resolving = true;
    tunnel
        .threads
        .newThread(() -> {
          InetSocketAddress found = new InetSocketAddress(target.getHostString(), target.getPort());
          if (!found.isUnresolved()) {
            ourselves = tunnel.isListeningAt(found);
            address = found;
          }
          resolving = false;
        })
        .start();
  }
}
