package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.norm.wire.Datagrams;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The thread that drives one sender, with a short cut for a message that finds it idle. */
public final class Transmitter {
  /** A sender, with its lock. */
  public interface Source {
    /** Fills {@code out} with what should go now; returns whether there is anything. */
    boolean poll(Datagrams out);

    /** Returns when to poll again, after a poll that gave nothing. */
    long deadlineNs();
  }

  /** A thread that comes back sooner than this has a flow, whose messages should share packets. */
  private static final long DIRECT_GAP_NS = MICROSECONDS.toNanos(5);

  /** How long the thread leaves the sending to a publisher that has just helped. */
  private static final long HELPED_NS = MICROSECONDS.toNanos(200);

  private static final long ATTENTIVE_NS = MICROSECONDS.toNanos(400);
  private static final boolean FEW_CORES = Runtime.getRuntime().availableProcessors() <= 2;

  private final Source source;
  private final BatchSink outlet;
  private final Clock clock;
  private final Thread thread;

  /** Held by whichever thread is polling and writing, so that datagrams leave in order. */
  private final ReentrantLock turn = new ReentrantLock();

  private final Datagrams batch =
      new Datagrams(ByteBuffer.allocateDirect(2 * Datagrams.MAX_BURST_BYTES));
  private volatile boolean stopped;
  private volatile long lastBusyNs;
  private volatile long helpedUntilNs;

  /** Guarded by {@link #turn}. */
  private long parkedUntilNs;

  /** Starts the thread. */
  public Transmitter(Source source, BatchSink outlet, Clock clock, ThreadFactory threads) {
    this.source = source;
    this.outlet = outlet;
    this.clock = clock;
    thread = threads.newThread(this::run);
    thread.start();
  }

  public void wake() {
    LockSupport.unpark(thread);
  }

  /** Sends what is ready from the calling thread, if the sender has been idle; or else wakes it. */
  public void drive() {
    if (clock.nanoTime() - lastBusyNs < DIRECT_GAP_NS || !turn.tryLock()) {
      wake();
      return;
    }
    try {
      // A second poll that finds nothing puts the source back to sleep, and gives its deadline.
      boolean more = sendOnce();
      if ((more && sendOnce()) || source.deadlineNs() < parkedUntilNs) {
        wake();
      }
      lastBusyNs = clock.nanoTime();
    } finally {
      turn.unlock();
    }
  }

  /**
   * Sends one burst from a thread that is flooding the sender with small messages. With only two
   * cores, the other is needed by receivers, and passing the bytes to it costs more than sending
   * them from this one.
   */
  public void help() {
    if (FEW_CORES && outlet.canSegment() && turn.tryLock()) {
      try {
        if (sendOnce()) {
          helpedUntilNs = clock.nanoTime() + HELPED_NS;
        }
      } finally {
        turn.unlock();
      }
    }
  }

  /** Ends the thread and waits for it. */
  public void stop() throws InterruptedException {
    stopped = true;
    wake();
    thread.join();
  }

  private void run() {
    while (!stopped) {
      long deadlineNs;
      turn.lock();
      try {
        while (!stopped && sendOnce()) {
          lastBusyNs = clock.nanoTime();
        }
        long nowNs = clock.nanoTime();
        // While others send directly, come back unasked, so that they need not wake us for a timer.
        deadlineNs =
            Math.min(
                source.deadlineNs(),
                nowNs - lastBusyNs < ATTENTIVE_NS ? nowNs + ATTENTIVE_NS : Long.MAX_VALUE);
        parkedUntilNs = deadlineNs;
      } finally {
        turn.unlock();
      }
      LockSupport.parkNanos(deadlineNs - clock.nanoTime());
      while (!stopped && clock.nanoTime() < helpedUntilNs) {
        LockSupport.parkNanos(helpedUntilNs - clock.nanoTime());
      }
    }
  }

  private boolean sendOnce() {
    boolean any = source.poll(batch);
    if (any) {
      outlet.send(batch);
    }
    return any;
  }
}
