package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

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

  private static final int MAX_READS_A_BATCH = 48;
  private static final int MAX_DATAGRAMS_A_BATCH = 128;

  /** Datagrams this long, this many in a row, mean that a sender has more queued. */
  private static final int STREAMING_RUN = 32;

  private static final int FULL_BYTES = 1200;
  private static final int SHORT_BATCH = 32;
  private static final int ROUND_DATAGRAMS = 4;
  private static final long NAP_NS = MICROSECONDS.toNanos(100);

  private final PacketHandler handler;
  private final Ticker ticker;
  private final BusyWait waiting;
  private final Clock clock;
  private final ThrottledLog log;
  private final ByteBuf[] buffers;
  private final ByteBuffer datagram;
  private int reads;
  private int batch;
  private int run;
  private long nowNs;

  Inlet(
      PacketHandler handler,
      Ticker ticker,
      BusyWait waiting,
      Clock clock,
      ThrottledLog log,
      boolean readsBursts) {
    // Epoll passes on each read before the next; NIO first does all the reads of a batch.
    int size = readsBursts ? BURST_BYTES : DATAGRAM_BYTES;
    buffers = new ByteBuf[readsBursts ? 1 : MAX_READS_A_BATCH];
    Arrays.setAll(
        buffers,
        unused ->
            Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(size))));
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
        .execute(
            () -> {
              channel.pipeline().addLast(this);
              channel.config().setRecvByteBufAllocator(allocator()).setAutoRead(true);
            });
  }

  private RecvByteBufAllocator allocator() {
    return new DefaultMaxMessagesRecvByteBufAllocator(MAX_READS_A_BATCH) {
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
    if (batch % MAX_DATAGRAMS_A_BATCH == 0 || length < FULL_BYTES) {
      nowNs = clock.nanoTime();
    }
    handler.onDatagram(datagram.clear().limit(length), packet.sender(), nowNs);
    run =
        length >= FULL_BYTES
            ? Math.min(2 * STREAMING_RUN, run + 1)
            : Math.max(0, run - STREAMING_RUN / 4);
    if (++batch % MAX_DATAGRAMS_A_BATCH == 0) {
      ticker.tick();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    boolean nap =
        batch > 0 && batch < SHORT_BATCH && run > STREAMING_RUN && datagram.limit() >= FULL_BYTES;
    boolean round = batch > 0 && batch <= ROUND_DATAGRAMS && handler.endsRound(datagram);
    batch = 0;
    reads = 0;
    ticker.tick();
    if (round) {
      waiting.onRound();
    }
    if (nap && !waiting.isSpinning()) {
      // Waking us for each datagram of a stream costs its sender more than the datagram does.
      LockSupport.parkNanos(NAP_NS);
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
