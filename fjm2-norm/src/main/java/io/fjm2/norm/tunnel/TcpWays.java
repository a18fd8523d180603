package io.fjm2.norm.tunnel;

import io.fjm2.norm.drive.Loop;
import io.fjm2.norm.net.UdpPort;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadFactory;

/** Makes and accepts a tunnel's TCP connections, on an event loop of their own. */
final class TcpWays {
  private static final int CONNECT_TIMEOUT_MS = 1400;

  private static final int MAX_ACCEPTED = 2 * Tunnel.MAX_REMOTES;

  /** Netty's pool would take several megabytes of a small heap. */
  private static final ByteBufAllocator BUFFERS = new UnpooledByteBufAllocator(false);

  private final Tunnel tunnel;
  private final Loop loop;

  /** Oldest first. For the event loop only. */
  private final Map<SocketChannel, TcpWay> accepted = new LinkedHashMap<>();

  @SuppressWarnings("deprecation") // what replaces it is not in Netty 4.1
  TcpWays(Tunnel tunnel, ThreadFactory threads) {
    this.tunnel = tunnel;
    loop = new Loop(threads, own -> new NioEventLoopGroup(1, own));
  }

  void listen(InetSocketAddress local) throws IOException {
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop.get())
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.ALLOCATOR, BUFFERS)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel);
                  }
                })
            .bind(local)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(UdpPort.cannotListen("TCP", local, bound.cause()), bound.cause());
    }
  }

  /** Returns a way that is open once the connection is made, if it is. */
  @SuppressWarnings("FutureReturnValueIgnored") // the dialer tries again
  TcpWay connect(InetSocketAddress to) {
    TcpWay way = new TcpWay(tunnel, to);
    new Bootstrap()
        .group(loop.get())
        .channel(NioSocketChannel.class)
        .option(ChannelOption.ALLOCATOR, BUFFERS)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MS)
        .handler(way)
        .connect(to);
    return way;
  }

  void close() {
    loop.stop();
  }

  /** In a full table the oldest stranger gives way, so that strangers cannot keep a peer out. */
  @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a failure
  private void accept(SocketChannel channel) {
    TcpWay way = new TcpWay(tunnel, channel.remoteAddress());
    channel.pipeline().addLast(way);
    accepted.put(channel, way);
    channel.closeFuture().addListener(_ -> accepted.remove(channel));
    if (accepted.size() > MAX_ACCEPTED) {
      accepted.entrySet().stream()
          .filter(entry -> !entry.getValue().isProven())
          .findFirst()
          .ifPresent(entry -> entry.getKey().close());
    }
  }
}
