package io.fjm2.race;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Keeps the first failure on any thread of this process, for the table. */
public final class Faults {
  private static final AtomicReference<String> FIRST = new AtomicReference<>();

  private Faults() {}

  public static void record(String fault) {
    FIRST.compareAndSet(null, fault);
  }

  public static void record(Throwable fault) {
    if (FIRST.compareAndSet(null, fault.toString())) {
      fault.printStackTrace();
    }
  }

  public static Optional<String> first() {
    return Optional.ofNullable(FIRST.get());
  }
}
