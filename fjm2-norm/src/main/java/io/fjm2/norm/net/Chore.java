package io.fjm2.norm.net;

import io.fjm2.norm.drive.Threads;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A thread that repeats work which may block, and so must stay off the event loop. */
final class Chore {
  private final Semaphore wakes = new Semaphore(0);
  private final LongSupplier work;
  private final Thread thread;
  private volatile boolean stopped;

  /** Takes work that returns the nanoseconds until it should be done again. */
  Chore(String name, ThreadFactory threads, LongSupplier work) {
    this.work = work;
    thread = threads.newThread(this::run);
    thread.setName(thread.getName() + "-" + name);
  }

  void start() {
    thread.start();
  }

  /** Has the work done soon. Never blocks. */
  void wake() {
    wakes.release();
  }

  /** Waits for the thread to end, for at most this long; 0 for no limit. */
  void stop(long limitMs) {
    stopped = true;
    wake();
    try {
      thread.join(limitMs);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!stopped) {
        if (wakes.tryAcquire(work.getAsLong(), TimeUnit.NANOSECONDS)) {
          wakes.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Threads.crash(e);
    }
  }
}
