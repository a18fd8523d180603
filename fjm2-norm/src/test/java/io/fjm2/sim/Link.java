package io.fjm2.sim;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.SplittableRandom;

/**
 * The path into one host: a bottleneck with a tail-drop queue, then delay, loss and duplication.
 */
public final class Link {
  private static final int FRAME_OVERHEAD_BYTES = 42;

  public double loss;
  public double duplication;
  public long delayNs = MICROSECONDS.toNanos(50);

  /** Each datagram is delayed by up to this much more, which reorders them. */
  public long jitterNs;

  public long bitsPerSecond = 10_000_000_000L;
  public long queueNs = MILLISECONDS.toNanos(20);

  /** Whether a packet must fit the queue whole, as with Linux's tbf. */
  public boolean favoursSmallPackets;

  /** How many datagrams found the queue full. */
  public long overflows;

  private final Simulator simulator;
  private long busyUntilNs;

  Link(Simulator simulator) {
    this.simulator = simulator;
  }

  void carry(int bytes, Runnable arrival) {
    long nowNs = simulator.nowNs();
    long ownNs = favoursSmallPackets ? bytes * 8_000_000_000L / bitsPerSecond : 0;
    if (busyUntilNs - nowNs + ownNs > queueNs) {
      overflows++;
      return;
    }
    busyUntilNs =
        Math.max(busyUntilNs, nowNs)
            + (bytes + FRAME_OVERHEAD_BYTES) * 8_000_000_000L / bitsPerSecond;
    SplittableRandom random = simulator.random;
    int copies = random.nextDouble() < loss ? 0 : random.nextDouble() < duplication ? 2 : 1;
    for (int i = 0; i < copies; i++) {
      simulator.after(busyUntilNs - nowNs + delayNs + random.nextLong(jitterNs + 1), arrival);
    }
  }
}
