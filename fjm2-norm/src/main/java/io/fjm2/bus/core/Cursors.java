package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Bounds the cursors of all a node's inflows together. */
final class Cursors {
  private static final int MAX_COUNT = 1 << 18;
  private static final long SWEEP_INTERVAL_NS = SECONDS.toNanos(5);

  private final Supplier<Stream<Arrivals>> holders;
  private final Predicate<Cursor> isWanted;
  private int count;
  private long sweepAtNs;

  Cursors(Supplier<Stream<Arrivals>> holders, Predicate<Cursor> isWanted) {
    this.holders = holders;
    this.isWanted = isWanted;
  }

  int count() {
    return count;
  }

  /** At the limit all are dropped, which costs only the exact count in a later loss event. */
  void makeRoom() {
    if (count >= MAX_COUNT) {
      dropIf(cursor -> true);
    }
    count++;
  }

  /** Drops those of topics without a subscription, such as deleted temporary destinations. */
  void tick(long nowNs) {
    if (count > 0 && nowNs >= sweepAtNs) {
      sweepAtNs = nowNs + SWEEP_INTERVAL_NS;
      dropIf(isWanted.negate());
    }
  }

  private void dropIf(Predicate<Cursor> test) {
    holders.get().forEach(arrivals -> arrivals.cursors.values().removeIf(test));
    count = holders.get().mapToInt(arrivals -> arrivals.cursors.size()).sum();
  }
}
