package io.fjm2.norm.net;

import io.netty.channel.ChannelException;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.socket.InternetProtocolFamily;
import io.netty.channel.unix.Errors;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A socket of Netty's native transport, with UDP GSO and GRO where the kernel has them. This is the
 * only class that touches the optional artifact.
 */
final class EpollSocket implements UdpSocket {
  private static final Logger LOG = LoggerFactory.getLogger(EpollSocket.class);

  // From linux/in.h, linux/in6.h, linux/udp.h and errno.h.
  private static final int SOL_IP = 0;
  private static final int SOL_UDP = 17;
  private static final int SOL_IPV6 = 41;
  private static final int IP_MULTICAST_TTL = 33;
  private static final int IP_MULTICAST_LOOP = 34;
  private static final int IP_MULTICAST_ALL = 49;
  private static final int IPV6_MULTICAST_HOPS = 18;
  private static final int IPV6_MULTICAST_LOOP = 19;
  private static final int IPV6_MULTICAST_ALL = 29;
  private static final int UDP_SEGMENT = 103;
  private static final int IP_MTU_DISCOVER = 10;
  private static final int IPV6_MTU_DISCOVER = 23;
  private static final int PMTUDISC_DO = 2;
  private static final int EMSGSIZE = 90;

  private final EpollDatagramChannel channel;
  private final Socket socket;
  private final boolean ipv4;
  private boolean segmenting = EpollDatagramChannel.isSegmentedDatagramPacketSupported();
  private int segmentSize;

  @SuppressWarnings("deprecation") // what replaces it is not in Netty 4.1
  private EpollSocket(boolean ipv4) {
    this.ipv4 = ipv4;
    channel =
        new EpollDatagramChannel(ipv4 ? InternetProtocolFamily.IPv4 : InternetProtocolFamily.IPv6);
    socket = (Socket) channel.fd();
  }

  /** Throws a {@link LinkageError} if the artifact is absent or does not load here. */
  static Factory factory() {
    Epoll.ensureAvailability();
    return new Factory() {
      @Override
      public String name() {
        return "epoll";
      }

      @Override
      @SuppressWarnings("deprecation") // what replaces it is not in Netty 4.1
      public EventLoopGroup newEventLoop(ThreadFactory threads, BusyWait waiting) {
        return new EpollEventLoopGroup(1, threads, () -> waiting);
      }

      @Override
      public UdpSocket open(InetAddress family) {
        return new EpollSocket(family instanceof Inet4Address);
      }
    };
  }

  @Override
  public EpollDatagramChannel channel() {
    return channel;
  }

  @Override
  public int prepareToReceive(int bufferBytes) throws IOException {
    try {
      // As the JDK does: take a group's traffic only from the interface where we joined it.
      socket.setIntOpt(ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_MULTICAST_ALL : IPV6_MULTICAST_ALL, 0);
      channel.config().setOption(EpollChannelOption.UDP_GRO, true);
    } catch (IOException | ChannelException e) {
      LOG.debug("The kernel is too old for UDP GRO", e);
    }
    socket.setReceiveBufferSize(bufferBytes);
    return socket.getReceiveBufferSize() / 2; // Linux reports the doubled size: socket(7)
  }

  @Override
  public void prepareToSend(NetworkInterface via, int ttl, int trafficClass, int bufferBytes)
      throws IOException {
    // Netty's own time-to-live option sets the unicast one.
    socket.setIntOpt(ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_MULTICAST_TTL : IPV6_MULTICAST_HOPS, ttl);
    channel
        .config()
        .setNetworkInterface(via)
        .setTrafficClass(trafficClass)
        .setSendBufferSize(bufferBytes);
  }

  @Override
  public void setLoopback(boolean on) throws IOException {
    socket.setIntOpt(
        ipv4 ? SOL_IP : SOL_IPV6, ipv4 ? IP_MULTICAST_LOOP : IPV6_MULTICAST_LOOP, on ? 1 : 0);
  }

  @Override
  public void forbidFragments() throws IOException {
    socket.setIntOpt(SOL_IP, IP_MTU_DISCOVER, PMTUDISC_DO); // an IPv6 socket may carry IPv4 too
    if (!ipv4) {
      socket.setIntOpt(SOL_IPV6, IPV6_MTU_DISCOVER, PMTUDISC_DO);
    }
  }

  @Override
  public boolean isTooLong(IOException refusal) {
    return refusal instanceof Errors.NativeIoException e && e.expectedErr() == -EMSGSIZE;
  }

  @Override
  public int connect(InetSocketAddress from, InetSocketAddress to) throws IOException {
    socket.bind(from);
    socket.connect(to);
    return socket.localAddress().getPort(); // the channel knows only of its own binds
  }

  @Override
  public boolean canSegment() {
    return segmenting;
  }

  @Override
  public boolean send(ByteBuffer bytes, int size, @Nullable InetSocketAddress to)
      throws IOException {
    boolean burst = bytes.remaining() > size;
    try {
      // The size stays set on the socket, and any write that is no longer is one datagram.
      if (burst ? size != segmentSize : segmentSize != 0 && size > segmentSize) {
        setSegmentSize(burst ? size : 0);
      }
      return write(bytes, bytes.position(), bytes.limit(), to);
    } catch (IOException refusal) {
      if (!burst) {
        throw refusal;
      }
      return sendSingly(bytes, size, to, refusal);
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /**
   * If the datagrams go one by one, it was GSO that the kernel or the device refused. Any other
   * cause, such as their size, throws again and leaves GSO on.
   */
  private boolean sendSingly(
      ByteBuffer bytes, int size, @Nullable InetSocketAddress to, IOException refusal)
      throws IOException {
    if (segmentSize != 0) {
      setSegmentSize(0);
    }
    for (int at = bytes.position(); at < bytes.limit(); at += size) {
      write(bytes, at, Math.min(bytes.limit(), at + size), to);
    }
    segmenting = false;
    LOG.info("UDP GSO was refused ({}): sending one datagram at a time", refusal.getMessage());
    return true;
  }

  private void setSegmentSize(int size) throws IOException {
    socket.setIntOpt(SOL_UDP, UDP_SEGMENT, size);
    segmentSize = size;
  }

  private boolean write(ByteBuffer bytes, int from, int limit, @Nullable InetSocketAddress to)
      throws IOException {
    return (to == null
            ? socket.write(bytes, from, limit)
            : socket.sendTo(bytes, from, limit, to.getAddress(), to.getPort()))
        > 0;
  }
}
