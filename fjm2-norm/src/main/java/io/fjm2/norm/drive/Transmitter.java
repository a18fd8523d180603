package io.fjm2.norm.drive;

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

    /** Says whether a poll would give a whole burst. */
    default boolean hasBurst() {
      return false;
    }
  }

  /** A thread that comes back sooner than this has a flow, whose messages should share packets. */
  private static final long DIRECT_GAP_NS = MICROSECONDS.toNanos(5);

  /** How long the thread leaves the sending to a publisher that has just helped. */
  private static final long MIN_HELPED_NS = MICROSECONDS.toNanos(200);

  private static final long MAX_HELPED_NS = MICROSECONDS.toNanos(1000);

  /** More than a full queue: it only ends a turn that other threads keep feeding. */
  private static final int MAX_HELPED_BURSTS = 32;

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
  private volatile long helpedSinceNs;
  private volatile long helpedUntilNs;

  /** Whether the thread is leaving the sending to a publisher, and will poll after that unasked. */
  private volatile boolean standingBy;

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
    if (!standingBy) {
      LockSupport.unpark(thread);
    }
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
   * Sends whole bursts from a thread that is flooding the sender. With only two cores, the other is
   * needed by receivers, and passing the bytes to it costs more than sending them from this one.
   */
  public void help() {
    if (!FEW_CORES || !outlet.canSegment()) {
      return;
    }
    noteHelp();
    if (turn.tryLock()) {
      try {
        for (int left = MAX_HELPED_BURSTS; left > 0 && sendOnce(); left--) {
          noteHelp();
          if (!source.hasBurst()) {
            break;
          }
        }
      } finally {
        turn.unlock();
      }
    }
  }

  /** Ends the thread and waits for it. */
  public void stop() throws InterruptedException {
    stopped = true;
    LockSupport.unpark(thread);
    thread.join();
  }

  /**
   * Each look by the thread interrupts the flood, but its tail waits for one: so long floods get
   * fewer.
   */
  private void noteHelp() {
    long nowNs = clock.nanoTime();
    if (nowNs - helpedUntilNs > MAX_HELPED_NS) {
      helpedSinceNs = nowNs;
    }
    helpedUntilNs = nowNs + Math.min(MAX_HELPED_NS, MIN_HELPED_NS + (nowNs - helpedSinceNs) / 16);
  }

  private void run() {
    while (!stopped) {
      long deadlineNs = sendAll();
      LockSupport.parkNanos(deadlineNs - clock.nanoTime());
      standBy();
    }
  }

  /** Sends until there is nothing more, or a publisher takes over; returns when to come back. */
  private long sendAll() {
    turn.lock();
    try {
      while (!stopped && sendOnce()) {
        lastBusyNs = clock.nanoTime();
        if (lastBusyNs < helpedUntilNs) {
          parkedUntilNs = 0;
          return 0;
        }
      }
      long nowNs = clock.nanoTime();
      // While others send directly, come back unasked, so that they need not wake us for a timer.
      parkedUntilNs =
          Math.min(
              source.deadlineNs(),
              nowNs - lastBusyNs < ATTENTIVE_NS ? nowNs + ATTENTIVE_NS : Long.MAX_VALUE);
      return parkedUntilNs;
    } finally {
      turn.unlock();
    }
  }

  private void standBy() {
    while (!stopped && clock.nanoTime() < helpedUntilNs) {
      standingBy = true;
      LockSupport.parkNanos(helpedUntilNs - clock.nanoTime());
    }
    standingBy = false;
  }

  private boolean sendOnce() {
    boolean any = source.poll(batch);
    if (any) {
      outlet.send(batch);
    }
    return any;
  }
}
