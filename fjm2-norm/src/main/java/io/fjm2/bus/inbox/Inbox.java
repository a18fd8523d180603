package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.bus.message.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the subscriptions of one session share: one lock and one wake-up. Safe for any thread. */
public final class Inbox {
  /** A wait this short shows that rounds come back to back. */
  private static final long QUICK_NS = MICROSECONDS.toNanos(120);

  private static final long AWAKE_NS = MICROSECONDS.toNanos(200);
  private static final long SPIN_NS = MILLISECONDS.toNanos(1);
  private static final long IDLE_CHECK_NS = MICROSECONDS.toNanos(200);

  /** Whether a thread has sent a lone message since it last waited, on whatever session. */
  private static final ThreadLocal<Boolean> HAS_ASKED = new ThreadLocal<>();

  final SpinLock lock = new SpinLock();

  /** Subscriptions with a handler and perhaps a message, in turn. */
  private final ArrayDeque<Subscription> ready = new ArrayDeque<>();

  /** Subscriptions with a handler and a message that is not yet due. */
  private final Set<Subscription> delaying = new HashSet<>();

  private final List<Thread> waiters = new ArrayList<>(1);

  /** Odd while a handler runs. Only the dispatching thread changes it. */
  private final AtomicLong handlerPhase = new AtomicLong();

  private final AtomicLong changes = new AtomicLong();
  private volatile boolean spinning;
  private boolean roundsExpected;
  private long lastWaitNs;
  private long dispatcherId;
  private volatile boolean paused = true;
  private boolean woken;
  private volatile @Nullable Thread listenerThread;

  /** Notes that this thread has sent what may be a request or a reply, in a quick exchange. */
  public static void expectAnswer() {
    HAS_ASKED.set(true);
  }

  /** While paused, as it is at first, nothing is handed out. */
  public void setPaused(boolean paused) {
    lock.lock();
    this.paused = paused;
    unlockAndWake();
  }

  /** From now on, a thread that waits for a message yields and does not sleep. */
  public void spin() {
    spinning = true;
  }

  /** Names the thread whose sends must never wait for this inbox's own backlogs. */
  public void setListenerThread(@Nullable Thread thread) {
    listenerThread = thread;
  }

  /** Makes the current or the next {@link #dispatch} return false. */
  public void wakeUp() {
    lock.lock();
    woken = true;
    unlockAndWake();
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
      dispatcherId = Thread.currentThread().threadId();
      handlerPhase.setRelease(handlerPhase.getPlain() + 1);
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
      handlerPhase.setRelease(handlerPhase.getPlain() + 1);
    }
  }

  /**
   * Waits until the handler that another thread is now running, if any, has returned, or is found
   * to be waiting for this thread.
   */
  public void awaitIdle(BooleanSupplier awaitsCaller) throws InterruptedException {
    lock.lock();
    long phase = handlerPhase.get();
    boolean running = phase % 2 == 1 && dispatcherId != Thread.currentThread().threadId();
    lock.unlock();
    // Polled, so that returning from a handler costs nothing while nobody waits.
    while (running && handlerPhase.get() == phase && !awaitsCaller.getAsBoolean()) {
      park(IDLE_CHECK_NS);
    }
  }

  boolean isListenerThread() {
    return Thread.currentThread() == listenerThread;
  }

  boolean isPaused() {
    return paused;
  }

  /**
   * Lets go of the lock until something may have changed, for at most the shorter of two times.
   * Returns what is left of the first.
   */
  long await(long leftNs, long dueInNs) throws InterruptedException {
    long startNs = System.nanoTime();
    long timeoutNs = Math.min(leftNs, dueInNs);
    if (spinning && !paused) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      stayAwake(startNs + Math.min(SPIN_NS, timeoutNs));
    } else if (lastWaitNs < QUICK_NS && (roundsExpected || Boolean.TRUE.equals(HAS_ASKED.get()))) {
      roundsExpected = false;
      HAS_ASKED.set(false);
      stayAwake(startNs + Math.min(AWAKE_NS, timeoutNs));
    } else {
      sleep(timeoutNs);
    }
    lastWaitNs = System.nanoTime() - startNs;
    return leftNs == Long.MAX_VALUE ? leftNs : leftNs - lastWaitNs;
  }

  /**
   * Notes that what has just come is what a publisher sends when it waits for each confirmation.
   */
  void expectRounds() {
    roundsExpected = true;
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
  }

  /** The usual lone waiter is woken after the lock is free, or it would find it taken. */
  void unlockAndWake() {
    changes.setRelease(changes.getPlain() + 1);
    while (waiters.size() > 1) {
      LockSupport.unpark(waiters.remove(waiters.size() - 1));
    }
    Thread last = waiters.isEmpty() ? null : waiters.remove(0);
    lock.unlock();
    if (last != null) {
      LockSupport.unpark(last);
    }
  }

  /** Waking this thread would be part of every round trip. */
  @SuppressWarnings("ThreadPriorityCheck") // the network thread may need this very core
  private void stayAwake(long untilNs) {
    long seen = changes.get();
    lock.unlock();
    while (changes.get() == seen && System.nanoTime() - untilNs < 0) {
      Thread.yield();
    }
    lock.lock();
  }

  private void sleep(long timeoutNs) throws InterruptedException {
    waiters.add(Thread.currentThread());
    lock.unlock();
    try {
      park(timeoutNs);
    } finally {
      lock.lock();
      waiters.remove(Thread.currentThread());
    }
  }

  private void park(long timeoutNs) throws InterruptedException {
    if (timeoutNs == Long.MAX_VALUE) {
      LockSupport.park(this);
    } else {
      LockSupport.parkNanos(this, timeoutNs);
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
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
}
