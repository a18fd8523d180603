package io.fjm2.norm.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The outlets that only send to a group. They outlive their sockets, which come and go with the
 * link. Safe for any thread: nothing here waits for the event loop.
 */
final class Senders {
  static final int BUFFER_BYTES = 1 << 20;

  private record Sender(Outlet outlet, InetSocketAddress group, int dscp, ThreadFactory threads) {}

  private final UdpSocket.Factory factory;
  private final int ttl;
  private final List<Sender> senders = new ArrayList<>();
  private @Nullable Link link;
  private boolean loopback;

  Senders(UdpSocket.Factory factory, int ttl) {
    this.factory = factory;
    this.ttl = ttl;
  }

  /** Gives an outlet sockets, now and whenever the link comes back. */
  synchronized void add(Outlet outlet, InetSocketAddress group, int dscp, ThreadFactory threads)
      throws IOException {
    Sender sender = new Sender(outlet, group, dscp, threads);
    senders.add(sender);
    try {
      if (link != null) {
        attach(sender, link);
      }
    } catch (IOException e) {
      // A link that has only just failed will be noticed, and the outlet opened when it is back.
      if (link == null || link.fault() == null) {
        throw e;
      }
    }
  }

  synchronized void open(Link on) throws IOException {
    link = on;
    for (Sender sender : senders) {
      attach(sender, on);
    }
  }

  synchronized void setLoopback(boolean on) {
    if (loopback != on) {
      loopback = on;
      senders.forEach(sender -> sender.outlet.setLoopback(on));
    }
  }

  synchronized void closeAll() {
    link = null;
    for (Sender sender : senders) {
      try {
        sender.outlet.close();
      } catch (IOException e) {
        LoggerFactory.getLogger(Senders.class).debug("A socket did not close", e);
      }
    }
  }

  private void attach(Sender sender, Link on) throws IOException {
    UdpSocket socket = factory.open(on.bound());
    int port = connect(socket, sender, on, 0);
    sender.outlet.attach(socket);
    if (!socket.canSegment() && Runtime.getRuntime().availableProcessors() > 1) {
      // On the same port, so that network cards and switches keep the two in one queue.
      UdpSocket second = factory.open(on.bound());
      connect(second, sender, on, port);
      sender.outlet.addWriter(second, sender.threads);
    }
  }

  /** Returns the port that it got, or closes the socket. */
  private int connect(UdpSocket socket, Sender sender, Link on, int port) throws IOException {
    try {
      socket.prepareToSend(on.via(), ttl, sender.dscp << 2, BUFFER_BYTES);
      socket.setLoopback(loopback);
      socket.channel().config().setReuseAddress(true);
      return socket.connect(new InetSocketAddress(on.bound(), port), sender.group);
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw new IOException("Cannot open a socket on " + on + ": " + e, e);
    }
  }
}
