package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.jms.Errors;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.ResourceAllocationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls a session's CompletionListeners in the order of their sends, on a thread of its own. */
final class Completions {
  private static final Logger LOG = LoggerFactory.getLogger(Completions.class);
  private static final int MAX_PENDING = 1 << 16;
  private static final long IDLE_MS = 1000;

  private record Pending(
      @Nullable CompletableFuture<Void> confirmation,
      CompletionListener listener,
      Message message) {}

  private final Duration sendTimeout;
  private List<Pending> queued = new ArrayList<>();

  /** Those queued and those in the thread's hands. Written under the lock. */
  private int pending;

  private volatile boolean full;
  private volatile @Nullable Thread thread;
  private boolean closed;

  Completions(Duration sendTimeout) {
    this.sendTimeout = sendTimeout;
  }

  /**
   * Holds a sender back while the callbacks lag. It comes before the send, so a failure is clean.
   */
  void awaitRoom() throws JMSException {
    if (!full || Thread.currentThread() == thread) {
      return;
    }
    long start = System.nanoTime();
    synchronized (this) {
      while (full) {
        long leftMs = sendTimeout.minusNanos(System.nanoTime() - start).toMillis();
        if (leftMs <= 0) {
          throw new ResourceAllocationException(
              MAX_PENDING
                  + " asynchronous sends are still incomplete after sendTimeout: check that the CompletionListener returns.");
        }
        try {
          wait(leftMs);
        } catch (InterruptedException e) {
          throw Errors.interrupted(e);
        }
      }
    }
  }

  /** Takes a null confirmation for a send that is complete already. */
  synchronized void add(
      @Nullable CompletableFuture<Void> confirmation,
      CompletionListener listener,
      Message message) {
    queued.add(new Pending(confirmation, listener, message));
    if (++pending == MAX_PENDING) {
      full = true;
    }
    if (thread == null) {
      Thread created = new CallbackThread(this::run, "fjm2-completions", true);
      thread = created;
      created.start();
    } else if (pending == 1) {
      notifyAll();
    }
  }

  /** JMS 7.3.4: these calls wait for the callbacks, so a callback may not make them. */
  void refuseInCallback(String action) throws JMSException {
    if (Thread.currentThread() == thread) {
      throw Errors.illegalState(
          "A CompletionListener may not " + action + ": do that on another thread.");
    }
  }

  void awaitAll() {
    Thread running = thread;
    if (running != null) {
      CallbackThread.await(running, this::awaitNonePending);
    }
  }

  private synchronized void awaitNonePending() throws InterruptedException {
    while (pending > 0) {
      wait();
    }
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void run() {
    for (List<Pending> batch = next(0); !batch.isEmpty(); batch = next(batch.size())) {
      batch.forEach(Completions::complete);
    }
  }

  /** Returns all that is queued; or nothing after a quiet spell, which ends the thread. */
  @SuppressWarnings("WaitNotInLoop") // waking early only ends the thread early
  private synchronized List<Pending> next(int completed) {
    pending -= completed;
    full = pending >= MAX_PENDING;
    notifyAll();
    if (queued.isEmpty() && !closed) {
      try {
        wait(IDLE_MS);
      } catch (InterruptedException ignored) {
        // A callback left the flag set.
      }
    }
    List<Pending> batch = queued;
    queued = new ArrayList<>(batch.size());
    if (batch.isEmpty()) {
      thread = null;
    }
    return batch;
  }

  private static void complete(Pending send) {
    try {
      try {
        CompletableFuture<Void> confirmation = send.confirmation();
        if (confirmation != null
            && (!confirmation.isDone() || confirmation.isCompletedExceptionally())) {
          // An interrupt that the last callback left behind is not this send's failure.
          Thread.interrupted();
          Publisher.await(confirmation);
        }
        send.listener().onCompletion(send.message());
      } catch (BusException e) {
        send.listener().onException(send.message(), Errors.from(e));
      }
    } catch (Throwable e) {
      LOG.warn("A CompletionListener threw", e);
    }
  }
}
