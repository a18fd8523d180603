package io.fjm2.jms.client;

import io.fjm2.bus.inbox.Inbox;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A session's inbox, and the one thread that runs its listeners. */
final class Dispatcher {
  private static final AtomicInteger THREAD_NUMBERS = new AtomicInteger();

  final Inbox inbox = new Inbox();

  private volatile @Nullable CallbackThread thread;
  private volatile boolean closed;
  private boolean started;
  private boolean wanted;

  synchronized void setStarted(boolean value) {
    started = value;
    inbox.setPaused(!value || closed);
    startThreadIfDue();
  }

  /** Leaves a session without listeners running. */
  synchronized void pauseListeners() {
    if (thread != null) {
      setStarted(false);
    }
  }

  synchronized void onListenerSet() {
    wanted = true;
    startThreadIfDue();
  }

  private void startThreadIfDue() {
    if (started && wanted && thread == null && !closed) {
      // No daemon: a program may start its connection and then return from main.
      CallbackThread created =
          new CallbackThread(this::run, "fjm2-listener-" + THREAD_NUMBERS.incrementAndGet(), false);
      thread = created;
      inbox.setListenerThread(created);
      created.start();
    }
  }

  boolean isCurrentThread() {
    return Thread.currentThread() == thread;
  }

  boolean isClosed() {
    return closed;
  }

  /** Hands out nothing more; a running listener finishes. */
  synchronized void close() {
    closed = true;
    inbox.setPaused(true);
    inbox.wakeUp();
  }

  /**
   * Waits for a running listener, unless that is the caller or is itself waiting for the caller.
   */
  void awaitIdle() {
    CallbackThread target = thread;
    if (target != null) {
      CallbackThread.await(target, () -> inbox.awaitIdle(target::awaitsCaller));
    }
  }

  private void run() {
    while (!closed) {
      try {
        // A flag that one call of a listener left set would fail the sends of all later ones.
        Thread.interrupted();
        inbox.dispatch(Long.MAX_VALUE);
      } catch (InterruptedException ignored) {
        // Only a close ends delivery.
      }
    }
  }
}
