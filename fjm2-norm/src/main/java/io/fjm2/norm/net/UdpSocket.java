package io.fjm2.norm.net;

import io.fjm2.api.Options;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What differs between a NIO socket and an epoll one. Netty's event loop reads from it, but any
 * thread writes to it directly, which saves a hand-off and an allocation for each datagram.
 */
interface UdpSocket {
  /** Makes the sockets and the event loop of one transport. */
  interface Factory {
    static Factory of(Options.Transport kind) throws IOException {
      NettyEvents.disableIfUnloadable();
      try {
        return kind == Options.Transport.NIO ? NioSocket.FACTORY : EpollSocket.factory();
      } catch (LinkageError absent) {
        if (kind == Options.Transport.EPOLL) {
          throw new IOException(
              "transport=epoll needs Linux and io.netty:netty-transport-native-epoll with this"
                  + " platform's classifier: add it, or use transport=auto. ("
                  + absent
                  + ")",
              absent);
        }
        LoggerFactory.getLogger(UdpSocket.class)
            .debug("Netty's epoll transport is not available", absent);
        return NioSocket.FACTORY;
      }
    }

    String name();

    default boolean isNio() {
      return name().equals("nio");
    }

    EventLoopGroup newEventLoop(ThreadFactory threads, BusyWait waiting);

    UdpSocket open(InetAddress family) throws IOException;
  }

  /** Returns the channel to register for reading. */
  io.netty.channel.socket.DatagramChannel channel();

  /** Asks for a receive buffer; returns the size granted, in the same measure. */
  int prepareToReceive(int bufferBytes) throws IOException;

  /** Sets where and how far multicast goes, and the DSCP mark. */
  void prepareToSend(NetworkInterface via, int ttl, int trafficClass, int bufferBytes)
      throws IOException;

  void setLoopback(boolean on) throws IOException;

  /** Sets the don't-fragment bit, where the platform allows it. */
  void forbidFragments() throws IOException;

  /** Says whether a write failed with EMSGSIZE. */
  boolean isTooLong(IOException refusal);

  /** Binds and connects a socket that will only send; returns its port. */
  int connect(InetSocketAddress from, InetSocketAddress to) throws IOException;

  /** Says whether one write may hold many datagrams. */
  boolean canSegment();

  /**
   * Writes the buffer's remaining bytes as datagrams of {@code segmentSize}, the last perhaps
   * shorter. The buffer is direct.
   *
   * @param to null if connected
   * @return false if the socket buffer is full
   */
  boolean send(ByteBuffer bytes, int segmentSize, @Nullable InetSocketAddress to)
      throws IOException;

  /** Closes a socket that was never registered. */
  void close() throws IOException;
}
