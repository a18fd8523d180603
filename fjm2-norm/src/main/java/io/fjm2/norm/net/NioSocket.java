package io.fjm2.norm.net;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioDatagramChannel;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A socket of the JDK's: pure Java, and one datagram to a system call. */
final class NioSocket implements UdpSocket {
  static final Factory FACTORY =
      new Factory() {
        @Override
        public String name() {
          return "nio";
        }

        @Override
        @SuppressWarnings("deprecation") // what replaces it is not in Netty 4.1
        public EventLoopGroup newEventLoop(ThreadFactory threads, BusyWait waiting) {
          return new NioEventLoopGroup(1, threads, SelectorProvider.provider(), () -> waiting);
        }

        @Override
        public UdpSocket open(InetAddress family) throws IOException {
          return new NioSocket(DatagramChannel.open(family(family)));
        }
      };

  private final DatagramChannel socket;
  private final NioDatagramChannel channel;

  private NioSocket(DatagramChannel socket) {
    this.socket = socket;
    channel = new NioDatagramChannel(socket);
  }

  static StandardProtocolFamily family(InetAddress address) {
    return address instanceof Inet4Address
        ? StandardProtocolFamily.INET
        : StandardProtocolFamily.INET6;
  }

  static boolean hasIpv6() throws IOException {
    try {
      DatagramChannel.open(StandardProtocolFamily.INET6).close();
      return true;
    } catch (UnsupportedOperationException absent) {
      return false;
    }
  }

  @Override
  public NioDatagramChannel channel() {
    return channel;
  }

  @Override
  public int prepareToReceive(int bufferBytes) throws IOException {
    socket.setOption(StandardSocketOptions.SO_RCVBUF, bufferBytes);
    return socket.getOption(StandardSocketOptions.SO_RCVBUF);
  }

  @Override
  public void prepareToSend(NetworkInterface via, int ttl, int trafficClass, int bufferBytes)
      throws IOException {
    socket
        .setOption(StandardSocketOptions.IP_MULTICAST_IF, via)
        .setOption(StandardSocketOptions.IP_MULTICAST_TTL, ttl)
        .setOption(StandardSocketOptions.IP_TOS, trafficClass)
        .setOption(StandardSocketOptions.SO_SNDBUF, bufferBytes);
  }

  @Override
  public void setLoopback(boolean on) throws IOException {
    socket.setOption(StandardSocketOptions.IP_MULTICAST_LOOP, on);
  }

  @Override
  @SuppressWarnings("unchecked") // jdk.net.ExtendedSocketOptions declares it so
  public void forbidFragments() throws IOException {
    for (SocketOption<?> option : socket.supportedOptions()) {
      if (option.name().equals("IP_DONTFRAGMENT")) {
        socket.setOption((SocketOption<Boolean>) option, true);
      }
    }
  }

  /** The JDK gives only the system's text: that of Unix, or that of Windows. */
  @Override
  public boolean isTooLong(IOException refusal) {
    String text = String.valueOf(refusal.getMessage());
    return text.contains("Message too long") || text.contains("larger than");
  }

  @Override
  public int connect(InetSocketAddress from, InetSocketAddress to) throws IOException {
    return socket.bind(from).connect(to).socket().getLocalPort();
  }

  @Override
  public boolean canSegment() {
    return false;
  }

  /** The socket is non-blocking, so an interrupt of the sending thread cannot close it. */
  @Override
  public boolean send(ByteBuffer bytes, int segmentSize, @Nullable InetSocketAddress to)
      throws IOException {
    return (to == null ? socket.write(bytes) : socket.send(bytes, to)) > 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
