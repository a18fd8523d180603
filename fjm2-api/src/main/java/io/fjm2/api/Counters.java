package io.fjm2.api;

import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The running totals of one node. Safe for any thread. */
public final class Counters {
  private final AtomicLongArray values = new AtomicLongArray(Counter.values().length);

  @SuppressWarnings("EnumOrdinal") // an index that never leaves this class
  public long get(Counter counter) {
    return values.get(counter.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  public void add(Counter counter, long amount) {
    values.addAndGet(counter.ordinal(), amount);
  }

  public void increment(Counter counter) {
    add(counter, 1);
  }

  /** Lists the counters that are not zero. */
  @Override
  public String toString() {
    return Stream.of(Counter.values())
        .filter(counter -> get(counter) != 0)
        .map(counter -> counter + "=" + get(counter))
        .collect(Collectors.joining(", ", "{", "}"));
  }

  /** Counts a loss event, and its messages if it knows how many. */
  public void countLoss(LossEvent event) {
    increment(Counter.LOSS_EVENTS);
    add(Counter.LOST_MESSAGES, event.count().orElse(0));
  }
}
