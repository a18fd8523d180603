package io.fjm2.jms.client;

import io.fjm2.bus.inbox.Inbox;
import io.fjm2.jms.Waits;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A session's inbox, and the one thread that runs its listeners. */
final class Dispatcher {
  private static final AtomicInteger THREAD_NUMBERS = new AtomicInteger();

  final Inbox inbox = new Inbox();

  private volatile @Nullable ListenerThread thread;
  private volatile boolean closed;
  private boolean started;
  private boolean wanted;

  private final class ListenerThread extends Thread {
    /** The thread whose listener this one's listener waits for, in a stop or a close. */
    volatile @Nullable ListenerThread awaited;

    ListenerThread() {
      super("fjm2-listener-" + THREAD_NUMBERS.incrementAndGet());
      // A program may start its connection and then return from main.
      setDaemon(false);
    }

    @Override
    public void run() {
      while (!closed) {
        try {
          inbox.dispatch(Long.MAX_VALUE);
        } catch (InterruptedException ignored) {
          // A listener left the flag set. Only a close ends delivery.
        }
      }
    }
  }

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
      ListenerThread created = new ListenerThread();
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
    ListenerThread target = thread;
    if (target == null) {
      return;
    }
    if (!(Thread.currentThread() instanceof ListenerThread caller)) {
      Waits.uninterruptibly(inbox::awaitIdle);
      return;
    }
    caller.awaited = target;
    try {
      Set<ListenerThread> chain = new HashSet<>();
      ListenerThread link = target;
      while (link != null && chain.add(link)) {
        link = link.awaited;
      }
      if (!chain.contains(caller)) {
        Waits.uninterruptibly(inbox::awaitIdle);
      }
    } finally {
      caller.awaited = null;
    }
  }
}
