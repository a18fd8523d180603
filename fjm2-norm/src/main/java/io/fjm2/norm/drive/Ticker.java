package io.fjm2.norm.drive;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.channel.EventLoop;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Polls a state machine on an event loop: when woken, and at the deadline that it gives. */
public final class Ticker {
  private final EventLoop loop;
  private final Clock clock;
  private final LongSupplier poll;
  private final AtomicBoolean woken = new AtomicBoolean();
  private final Runnable onWake = this::onWake;
  private final Runnable onTimer = this::onTimer;
  private @Nullable ScheduledFuture<?> timer;
  private long armedForNs = Long.MAX_VALUE;

  public Ticker(EventLoop loop, Clock clock, LongSupplier poll) {
    this.loop = loop;
    this.clock = clock;
    this.poll = poll;
  }

  /** Has the state machine polled soon. Safe for any thread, and harmless after shutdown. */
  public void wake() {
    if (!woken.getAndSet(true)) {
      try {
        loop.execute(onWake);
      } catch (RejectedExecutionException stopped) {
        woken.set(false);
      }
    }
  }

  /** Polls now; on the event loop only. */
  public void tick() {
    try {
      arm(poll.getAsLong());
    } catch (RuntimeException | Error e) {
      Threads.crash(e); // Netty would swallow it, and the timers would stop unnoticed
    }
  }

  private void arm(long deadlineNs) {
    if (deadlineNs < armedForNs && !loop.isShuttingDown()) {
      if (timer != null) {
        timer.cancel(false);
      }
      armedForNs = deadlineNs;
      timer = loop.schedule(onTimer, deadlineNs - clock.nanoTime(), NANOSECONDS);
    }
  }

  private void onWake() {
    woken.set(false);
    tick();
  }

  private void onTimer() {
    timer = null;
    armedForNs = Long.MAX_VALUE;
    tick();
  }
}
