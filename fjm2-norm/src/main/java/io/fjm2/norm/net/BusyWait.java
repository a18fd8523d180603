package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;

/**
 * Keeps an event loop awake between the rounds of a publisher that waits for each confirmation in
 * turn, where sleeping and waking would be most of the round trip. Otherwise the loop sleeps at
 * once.
 */
final class BusyWait implements SelectStrategy {
  /** Rounds this close together are back to back. */
  private static final long ROUND_NS = MICROSECONDS.toNanos(200);

  private static final long AWAKE_NS = MICROSECONDS.toNanos(60);

  private long lastRoundNs = System.nanoTime() - ROUND_NS;
  private boolean expecting;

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
