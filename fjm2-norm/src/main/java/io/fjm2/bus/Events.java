package io.fjm2.bus;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's thread for whatever calls application code or may block, so that no other has to. */
final class Events {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);
  private static final int MAX_QUEUED_LOSSES = 4096;

  private final ScheduledThreadPoolExecutor executor;
  private final AtomicInteger queuedLosses = new AtomicInteger();
  private final Counters counters;

  Events(ThreadFactory threads, Counters counters) {
    this.counters = counters;
    executor = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
    executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void post(Runnable task) {
    executor.execute(() -> {
      try {
        task.run();
      } catch (RuntimeException e) {
        LOG.warn("A listener threw an exception", e);
      }
    });
  }

  void postLoss(LossListener listener, LossEvent event) {
    if (queuedLosses.get() >= MAX_QUEUED_LOSSES) {
      counters.increment(Counter.UNDELIVERED_LOSS_EVENTS);
      return;
    }
    queuedLosses.incrementAndGet();
    post(() -> {
      queuedLosses.decrementAndGet();
      listener.onLoss(event);
    });
  }

  ScheduledFuture<?> postAfter(Runnable task, long delayNs) {
    return executor.schedule(task, delayNs, NANOSECONDS);
  }

  /** Lets the thread end once it has run what was posted. */
  void stop() {
    executor.shutdown();
  }
}
