package io.fjm2.norm.net;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelException;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sockets that a transport reads: its own, one for each group that it has joined, and the
 * domain's port if that came free later. For one thread at a time, and never the event loop's.
 */
final class Receivers {
  private static final int OWN = -1;
  private static final int DOOR = -2;

  private final TransportSettings settings;
  private final UdpSocket.Factory factory;
  private final EventLoopGroup loop;

  /** By the index of a group, or one of the constants. */
  private final Map<Integer, UdpSocket> sockets = new HashMap<>();

  private @Nullable Inlet unicast;
  private @Nullable Inlet multicast;

  Receivers(TransportSettings settings, UdpSocket.Factory factory, EventLoopGroup loop) {
    this.settings = settings;
    this.factory = factory;
    this.loop = loop;
  }

  /** Begins to read the sockets that are open, and all later ones. */
  void start(Inlet forUnicast, Inlet forMulticast) {
    unicast = forUnicast;
    multicast = forMulticast;
    sockets.keySet().forEach(this::read);
  }

  /** Opens the socket that carries unicast both ways, and our multicast control traffic. */
  UdpSocket openOwn(Link link) throws IOException {
    try {
      open(OWN, link, new InetSocketAddress(link.bound(), settings.localPort()));
    } catch (BindException taken) {
      if (!settings.isMesh()) {
        throw taken;
      }
      open(OWN, link, new InetSocketAddress(link.bound(), 0));
    }
    UdpSocket own = requireNonNull(sockets.get(OWN));
    if (settings.isMesh()) {
      own.channel().config().setSendBufferSize(Senders.BUFFER_BYTES);
    } else {
      own.prepareToSend(link.via(), settings.ttl(), 0, Senders.BUFFER_BYTES);
    }
    return own;
  }

  /** Listens on a unicast domain's port too, if whoever held it has gone. */
  boolean takeOverPort(Link link) {
    UdpSocket own = sockets.get(OWN);
    if (own == null
        || sockets.containsKey(DOOR)
        || own.channel().localAddress().getPort() == settings.localPort()) {
      return false;
    }
    try {
      open(DOOR, link, new InetSocketAddress(link.bound(), settings.localPort()));
      return true;
    } catch (IOException stillHeld) {
      return false;
    }
  }

  /** Each group has a socket of its own, since Linux limits the memberships of one socket. */
  void setJoined(Link link, int index, boolean joined) throws IOException {
    if (!joined) {
      close(index);
    } else if (!sockets.containsKey(index)) {
      join(link, index);
    }
  }

  void closeAll() {
    List.copyOf(sockets.keySet()).forEach(this::close);
  }

  private void join(Link link, int index) throws IOException {
    InetSocketAddress group = settings.group(index);
    boolean ipv4 = group.getAddress() instanceof Inet4Address;
    // Bound to the group, the socket gets no unicast; Windows allows only the wildcard address.
    InetAddress local =
        ipv4 && !System.getProperty("os.name").startsWith("Windows")
            ? group.getAddress()
            : InetAddress.getByAddress(new byte[group.getAddress().getAddress().length]);
    UdpSocket socket = open(index, link, new InetSocketAddress(local, group.getPort()));
    // From another thread, epoll's refusal would only be logged, and its future never completed.
    Runnable joining = () -> socket.channel().joinGroup(group, link.via()).syncUninterruptibly();
    Throwable refusal = outcome(loop.submit(joining));
    if (refusal != null) {
      close(index);
      throw new IOException(
          "Cannot join "
              + NetUtil.toSocketAddressString(group)
              + " on "
              + link.choice().name()
              + " ("
              + refusal.getMessage()
              + "). Name an interface with multicast in the interface option, or raise the"
              + " membership limit: on Linux, sysctl "
              + (ipv4 ? "net.ipv4.igmp_max_memberships and " : "")
              + "net.core.optmem_max.",
          refusal);
    }
  }

  private UdpSocket open(int slot, Link link, InetSocketAddress local) throws IOException {
    try {
      return bind(slot, link, local);
    } catch (IOException | ChannelException e) {
      close(slot);
      throw e instanceof IOException known
          ? known
          : new IOException("Cannot open a socket on " + link + " (" + e + ").", e);
    }
  }

  private UdpSocket bind(int slot, Link link, InetSocketAddress local) throws IOException {
    UdpSocket socket = factory.open(link.bound());
    socket.channel().config().setAutoRead(false);
    Throwable refusal = outcome(loop.register(socket.channel()));
    if (refusal != null) {
      throw new IOException("Cannot register a socket (" + refusal + ").", refusal);
    }
    sockets.put(slot, socket);
    socket.channel().config().setOption(ChannelOption.SO_REUSEADDR, slot >= 0);
    socket.prepareToReceive(settings.receiveBuffer());
    refusal = outcome(socket.channel().bind(local));
    if (refusal != null) {
      throw new BindException(
          local.getPort() == 0
              ? "Cannot use " + link + " (" + refusal.getMessage() + "): check its address."
              : "Cannot listen on UDP port "
                  + local.getPort()
                  + ": stop the program that holds it, or choose another port ("
                  + refusal.getMessage()
                  + ").");
    }
    read(slot);
    return socket;
  }

  private void read(int slot) {
    Inlet inlet = slot >= 0 ? multicast : unicast;
    if (inlet != null) {
      inlet.read(requireNonNull(sockets.get(slot)));
    }
  }

  private void close(int slot) {
    UdpSocket socket = sockets.remove(slot);
    if (socket != null) {
      socket.channel().close().awaitUninterruptibly();
    }
  }

  private static @Nullable Throwable outcome(Future<?> step) {
    return step.awaitUninterruptibly().cause();
  }
}
