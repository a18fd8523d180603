package io.fjm2.bus.inbox;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections that are entered millions of times a second and last well under a system
 * call. It keeps no queue, so releasing it is a plain store with no fence and never wakes a thread:
 * a waiter spins, then yields, then naps. Not reentrant.
 */
public final class SpinLock {
  private static final int SPINS = 256;
  private static final int YIELDS = 4;
  private static final long NAP_NS = MICROSECONDS.toNanos(20);

  private final AtomicInteger held = new AtomicInteger();

  public void lock() {
    if (!held.compareAndSet(0, 1)) {
      contend();
    }
  }

  public void unlock() {
    held.setRelease(0);
  }

  @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this very core
  private void contend() {
    for (long tries = 0; held.get() != 0 || !held.compareAndSet(0, 1); tries++) {
      if (tries < SPINS) {
        Thread.onSpinWait();
      } else if (tries < SPINS + YIELDS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(NAP_NS);
      }
    }
  }
}
