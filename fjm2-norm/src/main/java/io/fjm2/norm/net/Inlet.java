package io.fjm2.norm.net;

import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Ticker;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.DatagramPacket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Reads sockets of one event loop into reused buffers, and feeds a state machine in batches. */
@ChannelHandler.Sharable
final class Inlet extends ChannelInboundHandlerAdapter {
  /** A GRO burst can be this long, and Netty silently cuts what does not fit. */
  private static final int BURST_BYTES = 1 << 16;

  /** More than any datagram that a receiver accepts. */
  private static final int DATAGRAM_BYTES = 17 << 10;

  /** NIO does all the reads of a batch before it passes on any, so each needs a buffer. */
  private static final int NIO_BATCH = 48;

  /** Netty counts each datagram of a burst. */
  private static final int EPOLL_BATCH = 1024;

  private static final int DATAGRAMS_A_POLL = 256;

  private static final int ROUND_DATAGRAMS = 4;

  private final PacketHandler handler;
  private final Ticker ticker;
  private final BusyWait waiting;
  private final Clock clock;
  private final ThrottledLog log;
  private final ByteBuf[] buffers;
  private final ByteBuffer datagram;
  private final int maxBatch;
  private final Naps naps;
  private int reads;
  private int batch;
  private long nowNs;

  Inlet(
      PacketHandler handler,
      Ticker ticker,
      BusyWait waiting,
      Clock clock,
      ThrottledLog log,
      boolean readsBursts,
      int grantedBufferBytes) {
    maxBatch = readsBursts ? EPOLL_BATCH : NIO_BATCH;
    naps = new Naps(maxBatch, grantedBufferBytes);
    int size = readsBursts ? BURST_BYTES : DATAGRAM_BYTES;
    buffers = new ByteBuf[readsBursts ? 1 : NIO_BATCH];
    Arrays.setAll(
        buffers,
        _ -> Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(size))));
    datagram = ByteBuffer.allocate(size);
    this.handler = handler;
    this.ticker = ticker;
    this.waiting = waiting;
    this.clock = clock;
    this.log = log;
  }

  /** Begins to read a socket that is registered. Safe for any thread. */
  void read(UdpSocket socket) {
    Channel channel = socket.channel();
    channel
        .eventLoop()
        .execute(() -> {
          channel.pipeline().addLast(this);
          channel.config().setRecvByteBufAllocator(allocator()).setAutoRead(true);
        });
  }

  private RecvByteBufAllocator allocator() {
    return new DefaultMaxMessagesRecvByteBufAllocator(maxBatch) {
      @Override
      @SuppressWarnings("deprecation") // Netty's own signature
      public Handle newHandle() {
        return new MaxMessageHandle() {
          @Override
          public int guess() {
            return datagram.capacity();
          }

          @Override
          public ByteBuf allocate(ByteBufAllocator unused) {
            return buffers[reads++ % buffers.length].clear();
          }
        };
      }
    };
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    DatagramPacket packet = (DatagramPacket) message;
    ByteBuf content = packet.content();
    int length = content.readableBytes();
    content.getBytes(content.readerIndex(), datagram.array(), 0, length);
    if (batch % DATAGRAMS_A_POLL == 0 || length < Naps.FULL_BYTES) {
      nowNs = clock.nanoTime();
    }
    handler.onDatagram(datagram.clear().limit(length), packet.sender(), nowNs);
    naps.onDatagram(length);
    if (++batch % DATAGRAMS_A_POLL == 0) {
      ticker.tick();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    long napNs = naps.afterBatch(batch);
    boolean round = batch > 0 && batch <= ROUND_DATAGRAMS && handler.endsRound(datagram);
    batch = 0;
    reads = 0;
    ticker.tick();
    if (round) {
      waiting.onRound();
    }
    if (napNs > 0 && !waiting.isSpinning()) {
      LockSupport.parkNanos(napNs);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof Error) {
      Threads.crash(cause); // such as no memory for a message, which must not be lost in silence
      return;
    }
    log.warn(
        "receive",
        "Failed to handle a datagram: "
            + cause
            + " at "
            + Stream.of(cause.getStackTrace()).limit(3).toList());
  }
}
