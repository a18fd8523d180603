package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's sockets and its event loop. The group's socket only listens; a second, on a port of
 * its own, carries unicast both ways and our multicast control traffic.
 */
public final class UdpTransport {
  private static final Logger LOG = LoggerFactory.getLogger(UdpTransport.class);
  private static final int SEND_BUFFER_BYTES = 1 << 20;

  private final TransportSettings settings;
  private final Counters counters;
  private final ThrottledLog log;
  private final UdpSocket.Factory factory;
  private final NetworkInterface via;
  private final InetAddress address;
  private final EventLoopGroup loop;
  private final List<UdpSocket> listening = new ArrayList<>();
  private final List<Outlet> outlets = new ArrayList<>();
  private final BusyWait waiting = new BusyWait();
  private final Outlet control;
  private final int grantedBuffer;
  private final int datagramSize;
  private boolean loopback;

  /**
   * Opens the sockets; nothing is read until {@link #start}.
   *
   * @throws IOException with the cause and the remedy
   */
  public UdpTransport(
      TransportSettings settings, ThreadFactory threads, Counters counters, ThrottledLog log)
      throws IOException {
    this.settings = settings;
    this.counters = counters;
    this.log = log;
    factory = UdpSocket.Factory.of(settings.kind());
    address =
        settings.isMulticast()
            ? chooseInterface()
            : InterfaceChoice.routeTo(settings.destination());
    via = NetworkInterface.getByInetAddress(address);
    if (via == null) {
      throw new IOException(
          "No interface leads to "
              + settings.destination()
              + ": check the address and the routes.");
    }
    datagramSize =
        Math.min(settings.mtu(), via.getMTU() > 0 ? via.getMTU() : Integer.MAX_VALUE)
            - (address instanceof Inet4Address ? 28 : 48);
    loop = factory.newEventLoop(threads, waiting);
    try {
      UdpSocket own = openListening();
      own.prepareToSend(via, settings.ttl(), 0, SEND_BUFFER_BYTES);
      grantedBuffer = own.prepareToReceive(settings.receiveBuffer());
      bind(own, new InetSocketAddress(address, settings.localPort()));
      control = new Outlet(own, settings.destination(), counters, log);
      if (settings.isMulticast()) {
        joinGroup();
      }
    } catch (IOException | RuntimeException e) {
      closeSockets();
      throw e instanceof IOException known
          ? known
          : new IOException("Cannot set up the sockets on " + via.getName() + ": " + e, e);
    }
    if (grantedBuffer < settings.receiveBuffer()) {
      LOG.warn(
          "Asked for a socket buffer of {} bytes and got {}. Nothing is lost, but large flows are slower."
              + " On Linux: sysctl -w net.core.rmem_max={}",
          settings.receiveBuffer(),
          grantedBuffer,
          settings.receiveBuffer());
    }
  }

  /** Begins to read; returns the ticker that polls the handler. */
  public Ticker start(PacketHandler handler, Clock clock) {
    Ticker ticker = new Ticker(loop.next(), clock, handler::poll);
    for (UdpSocket socket : listening) {
      Channel channel = socket.channel();
      Inlet inlet = new Inlet(handler, ticker, waiting, clock, log, factory != NioSocket.FACTORY);
      channel
          .eventLoop()
          .execute(
              () -> {
                channel.pipeline().addLast(inlet);
                channel.config().setRecvByteBufAllocator(inlet.allocator()).setAutoRead(true);
              });
    }
    return ticker;
  }

  /** Returns {@code nio} or {@code epoll}. */
  public String name() {
    return factory.name();
  }

  public InetSocketAddress localAddress() {
    return listening.get(0).channel().localAddress();
  }

  /** Returns the largest UDP payload that fits the MTU. */
  public int datagramSize() {
    return datagramSize;
  }

  /** Returns the memory that waiting datagrams may take: Linux allows twice what it grants. */
  public int socketBufferBytes() {
    return (int) Math.min(Integer.MAX_VALUE, (isLinux() ? 2L : 1L) * grantedBuffer);
  }

  /** Returns the outlet whose source address also takes unicast. */
  public Outlet control() {
    return control;
  }

  /** Sets the DSCP mark of what {@link #control} sends. */
  public void markControl(int dscp) {
    listening.get(0).channel().config().setTrafficClass(dscp << 2);
  }

  /** Opens an outlet that only sends to the group, with this DSCP mark. */
  public synchronized Outlet openOutlet(int dscp, ThreadFactory threads) throws IOException {
    UdpSocket socket = openSending(dscp, 0);
    Outlet outlet = new Outlet(socket, null, counters, log);
    outlets.add(outlet);
    if (!socket.canSegment() && Runtime.getRuntime().availableProcessors() > 1) {
      // On the same port, so that network cards and switches keep the two in one queue.
      outlet.addWriter(openSending(dscp, socket.channel().localAddress().getPort()), threads);
    }
    return outlet;
  }

  /** Sets whether this host hears what {@link #openOutlet}'s sockets send, which slows them. */
  public synchronized void setLoopback(boolean on) {
    if (loopback != on) {
      loopback = on;
      outlets.forEach(outlet -> outlet.setLoopback(on));
    }
  }

  /** Closes the sockets and waits for the event loop to end. */
  public void close() {
    control.disable();
    closeSockets();
  }

  private void closeSockets() {
    for (UdpSocket socket : listening) {
      socket.channel().close().awaitUninterruptibly();
    }
    loop.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    synchronized (this) {
      for (Outlet outlet : outlets) {
        try {
          outlet.close();
        } catch (IOException e) {
          LOG.debug("A socket did not close", e);
        }
      }
    }
  }

  private InetAddress chooseInterface() throws IOException {
    List<InterfaceChoice.Candidate> candidates = InterfaceChoice.candidates(settings.destination());
    if (settings.hostOnly() && !settings.via().isEmpty()) {
      throw new IOException(
          "fjm2://localhost never leaves the loopback interface: drop the interface option,"
              + " or name a group such as fjm2://239.255.70.2.");
    }
    InterfaceChoice choice =
        InterfaceChoice.among(
            candidates.stream()
                .filter(candidate -> candidate.loopback() || !settings.hostOnly())
                .toList(),
            settings.via());
    String line =
        "Joining "
            + NetUtil.toSocketAddressString(settings.destination())
            + " on "
            + choice.name()
            + " ("
            + choice.address().getHostAddress()
            + ") with "
            + factory.name()
            + ": "
            + choice.reason()
            + "."
            + (choice.loopback() ? " Traffic is host-only." : "");
    boolean surprising = choice.loopback() && !settings.hostOnly() && settings.via().isEmpty();
    if (surprising) {
      LOG.warn("{} To reach other hosts, connect a network or set the interface option.", line);
    } else {
      LOG.info("{}", line);
    }
    return choice.address();
  }

  private UdpSocket openSending(int dscp, int port) throws IOException {
    UdpSocket socket = factory.open(address);
    try {
      socket.prepareToSend(via, settings.ttl(), dscp << 2, SEND_BUFFER_BYTES);
      socket.setLoopback(loopback);
      socket.channel().config().setReuseAddress(true);
      socket.connect(new InetSocketAddress(address, port), settings.destination());
      return socket;
    } catch (IOException | RuntimeException e) {
      socket.close();
      throw new IOException("Cannot open a socket on " + via.getName() + ": " + e, e);
    }
  }

  private UdpSocket openListening() throws IOException {
    UdpSocket socket = factory.open(address);
    socket.channel().config().setAutoRead(false);
    await(loop.register(socket.channel()), "Cannot register a socket");
    listening.add(socket);
    return socket;
  }

  private void joinGroup() throws IOException {
    InetSocketAddress group = settings.destination();
    UdpSocket socket = openListening();
    socket.channel().config().setOption(ChannelOption.SO_REUSEADDR, true);
    socket.prepareToReceive(settings.receiveBuffer());
    // Bound to the group, the socket gets no unicast; Windows allows only the wildcard address.
    boolean toGroup =
        !System.getProperty("os.name").startsWith("Windows")
            && group.getAddress() instanceof Inet4Address;
    bind(
        socket,
        toGroup
            ? group
            : new InetSocketAddress(
                InetAddress.getByAddress(new byte[address.getAddress().length]), group.getPort()));
    await(
        socket.channel().joinGroup(group, via),
        "Cannot join "
            + NetUtil.toSocketAddressString(group)
            + " on "
            + via.getName()
            + ": name an interface with multicast in the interface option");
  }

  private static void bind(UdpSocket socket, InetSocketAddress local) throws IOException {
    await(
        socket.channel().bind(local),
        "Cannot listen on UDP port "
            + local.getPort()
            + ": stop the program that holds it, or choose another port");
  }

  private static void await(ChannelFuture step, String failure) throws IOException {
    if (!step.awaitUninterruptibly().isSuccess()) {
      throw new IOException(failure + " (" + step.cause().getMessage() + ").", step.cause());
    }
  }

  private static boolean isLinux() {
    return System.getProperty("os.name").equals("Linux");
  }
}
