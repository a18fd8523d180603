package io.fjm2.norm.drive;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Wakes threads that wait for a condition which is guarded elsewhere. */
public final class Signal {
  /** Some conditions turn true by time alone, so every wait looks again this often. */
  private static final long RECHECK_NS = MILLISECONDS.toNanos(20);

  private final Set<Thread> waiters = ConcurrentHashMap.newKeySet();
  private final AtomicLong firings = new AtomicLong();

  public void fire() {
    firings.incrementAndGet();
    if (!waiters.isEmpty()) {
      waiters.forEach(LockSupport::unpark);
    }
  }

  /** Returns the first result of {@code attempt} that is not null, or null after the timeout. */
  public <T> @Nullable T retry(Supplier<@Nullable T> attempt, long timeoutNs)
      throws InterruptedException {
    long startNs = System.nanoTime();
    waiters.add(Thread.currentThread());
    try {
      while (true) {
        long seen = firings.get();
        T result = attempt.get();
        long leftNs = timeoutNs - (System.nanoTime() - startNs);
        if (result != null || leftNs <= 0) {
          return result;
        }
        // A lock taken by the attempt may have used up the permit of an unpark.
        if (firings.get() == seen) {
          LockSupport.parkNanos(this, Math.min(leftNs, RECHECK_NS));
        }
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
    } finally {
      waiters.remove(Thread.currentThread());
    }
  }

  /** Returns whether the condition came true in time. */
  public boolean await(BooleanSupplier condition, long timeoutNs) throws InterruptedException {
    return retry(() -> condition.getAsBoolean() ? Boolean.TRUE : null, timeoutNs) != null;
  }
}
