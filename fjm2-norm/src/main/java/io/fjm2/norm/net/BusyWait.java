package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/**
 * Keeps an event loop awake between the rounds of a publisher that waits for each confirmation in
 * turn, where sleeping and waking would be most of the round trip. Otherwise the loop sleeps at
 * once; or, with {@code idle=spin}, never.
 */
final class BusyWait implements SelectStrategy {
  /** Rounds this close together are back to back. */
  private static final long ROUND_NS = MICROSECONDS.toNanos(200);

  private static final long AWAKE_NS = MICROSECONDS.toNanos(60);

  /** How often a spinning loop looks at its tasks and timers. */
  private static final int SPINS = 8;

  private final boolean spinning;
  private final int nothingReady;
  private long lastRoundNs = System.nanoTime() - ROUND_NS;
  private boolean expecting;

  BusyWait(boolean spinning, boolean nio) {
    this.spinning = spinning;
    // Epoll takes the result as a count of events. NIO takes 0, time after time, for a broken
    // selector.
    nothingReady = nio ? 1 : 0;
  }

  boolean isSpinning() {
    return spinning;
  }

  /** Notes a small batch that ended in a FLUSH or an ACK. */
  void onRound() {
    long nowNs = System.nanoTime();
    expecting = nowNs - lastRoundNs < ROUND_NS;
    lastRoundNs = nowNs;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // whoever we wait for may need this very core
  public int calculateStrategy(IntSupplier selectNow, boolean hasTasks) throws Exception {
    if (hasTasks) {
      return selectNow.get();
    }
    if (spinning) {
      for (int i = 0; i < SPINS; i++) {
        Thread.yield();
        int ready = selectNow.get();
        if (ready > 0) {
          return ready;
        }
      }
      return nothingReady;
    }
    while (expecting && System.nanoTime() - lastRoundNs < AWAKE_NS) {
      Thread.yield();
      int ready = selectNow.get();
      if (ready > 0) {
        return ready;
      }
    }
    expecting = false;
    return SELECT;
  }
}
