package io.fjm2.norm.net;

import io.fjm2.api.Counters;
import io.fjm2.norm.domain.Mesh;
import io.fjm2.norm.domain.MeshRoutes;
import io.fjm2.norm.domain.NetworkObserver;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.wire.Datagrams;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a multicast group, by sending a copy to each node. Everything leaves by the node's
 * own socket, so that firewalls and the other nodes see one address.
 */
final class UnicastGroup implements DatagramSink, Mesh.Host {
  private final MeshRoutes routes = new MeshRoutes();
  private final int port;
  private final Sockets sockets;
  private final DatagramSink out;
  private final ThrottledLog log;
  private final NetworkObserver observer;
  private final Seeds seeds;
  private volatile @Nullable Mesh mesh;

  UnicastGroup(
      TransportSettings settings,
      Sockets sockets,
      DatagramSink out,
      ThreadFactory threads,
      ThrottledLog log,
      NetworkObserver observer) {
    this.sockets = sockets;
    this.out = out;
    this.log = log;
    this.observer = observer;
    port = settings.localPort();
    seeds = new Seeds(settings, threads, log, observer);
  }

  /** Begins to look for nodes; returns the handler that stands before {@code next}. */
  PacketHandler start(PacketHandler next, int datagramSize, Clock clock, Counters counters) {
    Mesh started =
        new Mesh(routes, this, this, next, datagramSize, clock::nanoTime, counters, observer);
    mesh = started;
    seeds.start();
    return started;
  }

  /** On the event loop only. */
  void leave() {
    Mesh started = mesh;
    if (started != null) {
      started.leave();
    }
  }

  void stop() {
    seeds.stop();
  }

  BatchSink batches(int dscp) {
    return new BatchSink() {
      @Override
      public void send(Datagrams batch) {
        for (InetSocketAddress node : routes.fresh()) {
          sockets.own.send(batch, node, dscp);
        }
      }

      @Override
      public boolean canSegment() {
        return sockets.own.canSegment();
      }
    };
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    if (to == null) {
      routes.present().forEach(node -> out.send(datagram.duplicate(), node));
    } else if (sockets.link().reaches(to.getAddress())) {
      out.send(datagram, to);
    }
  }

  /** Whoever holds the domain's port on this host is a seed too. */
  @Override
  public List<InetSocketAddress> seeds() {
    if (sockets.localAddress().getPort() == port) {
      return seeds.addresses();
    }
    InetAddress bound = sockets.link().bound();
    InetAddress here = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
    return Stream.concat(Stream.of(new InetSocketAddress(here, port)), seeds.addresses().stream())
        .toList();
  }

  @Override
  public boolean isResolved() {
    return seeds.isResolved();
  }

  @Override
  public void onDeparture() {
    sockets.onDeparture();
  }

  @Override
  public void warn(String kind, String text) {
    log.warn(kind, text);
  }
}
