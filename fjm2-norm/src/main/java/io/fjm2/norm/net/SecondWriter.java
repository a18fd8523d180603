package io.fjm2.norm.net;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A second thread and socket for an outlet without GSO, where a system call for each datagram would
 * otherwise cap the rate at what one core can do. The two threads take datagrams from one batch by
 * turns, so they leave very nearly in order.
 */
final class SecondWriter {
  /** Writes one datagram of the batch. */
  @FunctionalInterface
  interface Write {
    void datagram(UdpSocket socket, ByteBuffer view, int index);
  }

  private static final int END_SHIFT = 16;
  private static final int SPINS = 400;

  final UdpSocket socket;

  private final Write write;
  private final Thread thread;

  /** The next index to claim, with the index to stop at in the high half. */
  private final AtomicInteger claims = new AtomicInteger();

  private final AtomicInteger unwritten = new AtomicInteger();
  private volatile @Nullable ByteBuffer view;
  private volatile boolean stopped;

  SecondWriter(UdpSocket socket, Write write, ThreadFactory threads) {
    this.socket = socket;
    this.write = write;
    thread = threads.newThread(this::run);
  }

  /** Writes the first {@code count} datagrams of a batch, with whatever help comes in time. */
  @SuppressWarnings("ThreadPriorityCheck") // the other thread may be waiting for this very core
  void share(UdpSocket own, ByteBuffer buffer, int count) {
    if (view == null) {
      view = buffer.duplicate();
      thread.start();
    }
    unwritten.set(count);
    claims.set(count << END_SHIFT);
    LockSupport.unpark(thread);
    work(own, buffer);
    for (int tries = 0; unwritten.get() > 0 && thread.isAlive(); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    while (!stopped) {
      work(socket, requireNonNull(view));
      LockSupport.park(this);
    }
  }

  private void work(UdpSocket through, ByteBuffer buffer) {
    for (int state = claims.get(); (char) state < state >>> END_SHIFT; state = claims.get()) {
      if (claims.compareAndSet(state, state + 1)) {
        write.datagram(through, buffer, (char) state);
        unwritten.decrementAndGet();
      }
    }
  }
}
