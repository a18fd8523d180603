package io.fjm2.norm.tunnel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.wire.Datagrams;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A TCP connection that carries datagrams, each after its length in 16 bits. */
final class TcpWay extends ChannelInboundHandlerAdapter implements Way {
  /** Above any datagram at the largest MTU. */
  static final int MAX_FRAME_BYTES = 9216;

  /** Beyond this a datagram is dropped, as by a full router. */
  private static final int MAX_QUEUED_BYTES = 1 << 20;

  /** A connection ends when it has brought nothing authentic and fresh for this long. */
  private static final long IDLE_MS = 5000;

  /** More than a real dialer sends. Answers to a recording, never read, would fill the heap. */
  private static final int MAX_UNPROVEN_FRAMES = 32;

  private final Tunnel tunnel;
  private final InetSocketAddress address;
  private final AtomicInteger queuedBytes = new AtomicInteger();
  private final ByteBuffer frame = ByteBuffer.allocate(MAX_FRAME_BYTES).limit(Character.BYTES);
  private volatile @Nullable Channel channel;
  private @Nullable Future<?> idleTimer;
  private boolean inLength = true;
  private boolean heard;
  private boolean proven;
  private int unprovenFrames;

  TcpWay(Tunnel tunnel, InetSocketAddress address) {
    this.tunnel = tunnel;
    this.address = address;
  }

  /** For the event loop only. */
  boolean isProven() {
    return proven;
  }

  boolean isOpen() {
    Channel current = channel;
    return current != null && current.isActive();
  }

  @Override
  public InetSocketAddress address() {
    return address;
  }

  @Override
  public void send(ByteBuffer datagram) {
    write(
        ByteBuffer.allocate(Character.BYTES + datagram.remaining())
            .putChar((char) datagram.remaining())
            .put(datagram));
  }

  @Override
  public void send(Datagrams batch) {
    ByteBuffer frames =
        ByteBuffer.allocate(batch.start(batch.count()) + batch.count() * Character.BYTES);
    for (int i = 0; i < batch.count(); i++) {
      frames
          .putChar((char) batch.length(i))
          .put(batch.buffer().slice(batch.start(i), batch.length(i)));
    }
    write(frames);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    channel = context.channel();
    endIfIdleLater(context.channel());
  }

  /** Or the timer would keep this in memory, however many connections come and go meanwhile. */
  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (idleTimer != null) {
      idleTimer.cancel(false);
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      while (bytes.isReadable() && context.channel().isActive()) {
        int count = Math.min(frame.remaining(), bytes.readableBytes());
        bytes.readBytes(frame.array(), frame.position(), count);
        if (!frame.position(frame.position() + count).hasRemaining() && !takeFrame()) {
          end(context.channel());
        }
      }
    } finally {
      bytes.release();
    }
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    tunnel.wake();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException)) {
      Threads.crash(cause);
    }
    end(context.channel());
  }

  /** Returns whether the connection may go on. */
  private boolean takeFrame() {
    inLength = !inLength;
    if (inLength) {
      Tunnel.Outcome outcome = tunnel.receive(frame.flip(), this);
      heard |= outcome == Tunnel.Outcome.PROVEN;
      proven |= heard;
      frame.clear().limit(Character.BYTES);
      return proven
          || (outcome != Tunnel.Outcome.REFUSED && ++unprovenFrames <= MAX_UNPROVEN_FRAMES);
    }
    int length = frame.getChar(0);
    if (length < Seal.OVERHEAD_BYTES || length > MAX_FRAME_BYTES) {
      tunnel.refuse(Tunnel.Refusal.OVERSIZED, this);
      return false;
    }
    frame.clear().limit(length);
    return true;
  }

  /** Through the event loop, since Netty would leave thread-locals on an application's thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // a failure closes the channel
  private void write(ByteBuffer frames) {
    Channel current = channel;
    int size = frames.capacity();
    if (current == null || !current.isActive() || queuedBytes.get() > MAX_QUEUED_BYTES) {
      return;
    }
    queuedBytes.addAndGet(size);
    try {
      current
          .eventLoop()
          .execute(() ->
              current
                  .writeAndFlush(Unpooled.wrappedBuffer(frames.flip()))
                  .addListener(_ -> queuedBytes.addAndGet(-size)));
    } catch (RejectedExecutionException closing) {
      queuedBytes.addAndGet(-size);
    }
  }

  private void endIfIdleLater(Channel open) {
    idleTimer =
        open.eventLoop()
            .schedule(
                () -> {
                  if (heard && open.isActive()) {
                    heard = false;
                    endIfIdleLater(open);
                  } else {
                    end(open);
                  }
                },
                IDLE_MS,
                MILLISECONDS);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // nothing can be done about a failure
  private static void end(Channel open) {
    open.close();
  }
}
