package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Envelope;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the subscriptions of one session share: one lock and one wake-up. Safe for any thread. */
public final class Inbox {
  final ReentrantLock lock = new ReentrantLock();

  private final Condition changed = lock.newCondition();
  private final Condition idle = lock.newCondition();

  /** Subscriptions with a handler and perhaps a message, in turn. */
  private final ArrayDeque<Subscription> ready = new ArrayDeque<>();

  /** Subscriptions with a handler and a message that is not yet due. */
  private final Set<Subscription> delaying = new HashSet<>();

  private boolean paused = true;
  private boolean woken;
  private volatile @Nullable Thread listenerThread;

  /**
   * The id of the thread that is inside a handler, or 0. Not a reference, to spare the collector.
   */
  private volatile long handlingThread;

  private volatile boolean idleAwaited;

  /** While paused, as it is at first, nothing is handed out. */
  public void setPaused(boolean paused) {
    signalAfter(() -> this.paused = paused);
  }

  /** Names the thread whose sends must never wait for this inbox's own backlogs. */
  public void setListenerThread(@Nullable Thread thread) {
    listenerThread = thread;
  }

  /** Makes the current or the next {@link #dispatch} return false. */
  public void wakeUp() {
    signalAfter(() -> woken = true);
  }

  /**
   * Gives one message to its subscription's handler, on this thread. For one thread at a time.
   *
   * @return false if none came in time, or after {@link #wakeUp}
   */
  public boolean dispatch(long timeoutNs) throws InterruptedException {
    Subscription subscription;
    Envelope message;
    Consumer<Envelope> handler;
    boolean drained;
    lock.lock();
    try {
      long leftNs = timeoutNs;
      while (true) {
        long dueInNs = delaying.isEmpty() || paused ? Long.MAX_VALUE : promoteDelayed();
        subscription = paused || woken ? null : ready.peekFirst();
        if (subscription == null) {
          if (woken || leftNs <= 0) {
            woken = false;
            return false;
          }
          leftNs = await(leftNs, dueInNs);
          continue;
        }
        handler = subscription.handler;
        message = handler == null ? null : subscription.backlog.poll();
        drained = subscription.noteDrained();
        rotate(subscription);
        if (message != null || drained) {
          break;
        }
      }
      handlingThread = Thread.currentThread().getId();
    } finally {
      lock.unlock();
    }
    try {
      if (drained) {
        subscription.reopen();
      }
      if (message != null) {
        requireNonNull(handler).accept(message);
      }
      return true;
    } finally {
      leaveHandler();
    }
  }

  /** Waits until no other thread is inside a handler. */
  public void awaitIdle() throws InterruptedException {
    lock.lock();
    try {
      idleAwaited = true;
      while (handlingThread != 0 && handlingThread != Thread.currentThread().getId()) {
        idle.await();
        idleAwaited = true;
        if (!paused) {
          return; // the handler that was running has returned, though the next may have begun
        }
      }
    } finally {
      lock.unlock();
    }
  }

  boolean isListenerThread() {
    return Thread.currentThread() == listenerThread;
  }

  boolean isPaused() {
    return paused;
  }

  /**
   * Waits for a change, for at most the shorter of two times; returns what is left of the first.
   */
  @SuppressWarnings("WaitNotInLoop") // its callers loop
  long await(long leftNs, long dueInNs) throws InterruptedException {
    long waitNs = Math.min(leftNs, dueInNs);
    if (waitNs == Long.MAX_VALUE) {
      changed.await();
      return leftNs;
    }
    long waitedNs = waitNs - changed.awaitNanos(waitNs);
    return leftNs == Long.MAX_VALUE ? leftNs : leftNs - waitedNs;
  }

  /** Notes, with the lock held, that a subscription's backlog, handler or state has changed. */
  void onChanged(Subscription subscription) {
    boolean handled = subscription.handler != null;
    if (handled && subscription.backlog.hasReady()) {
      enqueue(subscription);
    }
    if (handled && subscription.backlog.nextDueInNs() != Long.MAX_VALUE) {
      delaying.add(subscription);
    }
    changed.signalAll();
  }

  private void enqueue(Subscription subscription) {
    if (!subscription.enqueued) {
      subscription.enqueued = true;
      ready.addLast(subscription);
    }
  }

  private void rotate(Subscription first) {
    if (first.handler == null || !first.backlog.hasReady()) {
      first.enqueued = false;
      ready.removeFirst();
    } else if (ready.size() > 1) {
      ready.addLast(ready.removeFirst());
    }
  }

  /** Returns how long until the next delayed message is due. */
  private long promoteDelayed() {
    long soonestNs = Long.MAX_VALUE;
    for (Iterator<Subscription> all = delaying.iterator(); all.hasNext(); ) {
      Subscription subscription = all.next();
      subscription.backlog.promoteDue();
      if (subscription.backlog.hasReady()) {
        enqueue(subscription);
      }
      long dueInNs = subscription.backlog.nextDueInNs();
      if (dueInNs == Long.MAX_VALUE) {
        all.remove();
      }
      soonestNs = Math.min(soonestNs, dueInNs);
    }
    return soonestNs;
  }

  private void leaveHandler() {
    handlingThread = 0;
    if (idleAwaited) {
      signalAfter(
          () -> {
            idleAwaited = false;
            idle.signalAll();
          });
    }
  }

  private void signalAfter(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
