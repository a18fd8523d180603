package io.fjm2.norm.net;

import io.fjm2.api.Counters;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Loop;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Ticker;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.concurrent.ThreadFactory;

/** One unicast socket, never fragmenting, with an event loop of its own. */
public final class UdpPort {
  private static final int SEND_BUFFER_BYTES = 1 << 20;

  private final UdpSocket.Factory factory;
  private final BusyWait waiting;
  private final Loop loop;
  private final UdpSocket socket;
  private final Outlet outlet;
  private final ThrottledLog log;
  private final int grantedBuffer;

  /**
   * Opens the socket; nothing is read until {@link #start}.
   *
   * @throws IOException with the cause and the remedy
   */
  public UdpPort(
      InetSocketAddress local,
      TransportSettings settings,
      ThreadFactory threads,
      Counters counters,
      ThrottledLog log)
      throws IOException {
    this.log = log;
    factory = UdpSocket.Factory.of(settings.kind());
    waiting = new BusyWait(settings.spinning(), factory.isNio());
    loop = new Loop(threads, own -> factory.newEventLoop(own, waiting));
    try {
      socket = factory.open(local.getAddress());
    } catch (IOException | RuntimeException e) {
      loop.stop();
      throw e;
    }
    outlet = new Outlet(socket, null, counters, log);
    try {
      Channel channel = socket.channel();
      channel.config().setAutoRead(false);
      loop.get().register(channel).awaitUninterruptibly();
      socket.channel().config().setSendBufferSize(SEND_BUFFER_BYTES);
      grantedBuffer = socket.prepareToReceive(settings.receiveBuffer());
      socket.forbidFragments();
      ChannelFuture bound = channel.bind(local).awaitUninterruptibly();
      if (!bound.isSuccess()) {
        throw new IOException(cannotListen("UDP", local, bound.cause()), bound.cause());
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  public static String cannotListen(String protocol, InetSocketAddress local, Throwable cause) {
    return "Cannot listen on "
        + protocol
        + " "
        + NetUtil.toSocketAddressString(local)
        + " ("
        + cause.getMessage()
        + "): give an address of this host, and a port that no other program holds.";
  }

  /** Returns the longest datagram that the interface towards an address takes whole. */
  public static int datagramSize(InetSocketAddress to, int mtu) {
    int interfaceMtu;
    try {
      NetworkInterface via = NetworkInterface.getByInetAddress(InterfaceChoice.routeTo(to));
      interfaceMtu = via == null || via.getMTU() <= 0 ? mtu : via.getMTU();
    } catch (IOException e) {
      interfaceMtu = mtu; // the probes that follow will tell
    }
    return Math.min(mtu, interfaceMtu) - Link.headerBytes(to.getAddress());
  }

  /** Returns this host's address on the way to another, for people. */
  public String addressTowards(InetSocketAddress to) {
    try {
      return InterfaceChoice.routeTo(to).getHostAddress();
    } catch (IOException e) {
      return localAddress().getHostString();
    }
  }

  /** Begins to read; returns the ticker that polls the handler. */
  public Ticker start(PacketHandler handler, Clock clock) {
    Ticker ticker = new Ticker(loop.get(), clock, handler::poll);
    new Inlet(handler, ticker, waiting, clock, log, !factory.isNio(), grantedBuffer).read(socket);
    return ticker;
  }

  /** Returns {@code nio} or {@code epoll}. */
  public String name() {
    return factory.name();
  }

  public InetSocketAddress localAddress() {
    return socket.channel().localAddress();
  }

  public int grantedBufferBytes() {
    return grantedBuffer;
  }

  public Outlet outlet() {
    return outlet;
  }

  /** Closes the socket and waits for the event loop to end. */
  public void close() {
    outlet.disable();
    if (socket.channel().isRegistered()) {
      socket.channel().close().awaitUninterruptibly();
    }
    loop.stop();
  }
}
