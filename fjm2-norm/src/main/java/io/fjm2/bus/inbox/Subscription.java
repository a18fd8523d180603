package io.fjm2.bus.inbox;

import io.fjm2.bus.message.Envelope;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One consumer's backlog: highest priority first, with expired messages dropped and delayed ones
 * held until they are due. Safe for any thread.
 */
public final class Subscription {
  /** A listener that sends to itself may overfill its backlog this many times. */
  private static final int OVERDRAFT = 8;

  final Inbox inbox;
  final Backlog backlog;
  final Feed feed;
  @Nullable Consumer<Envelope> handler;
  boolean enqueued;

  private final Router router;
  private final long maxBacklog;
  private boolean full;
  private boolean closed;

  Subscription(
      Router router,
      LocalInterest interest,
      Inbox inbox,
      SubscriptionSettings settings,
      Backlog backlog) {
    this.router = router;
    this.inbox = inbox;
    this.backlog = backlog;
    maxBacklog = settings.maxBacklog();
    feed = new Feed(router, this, interest, settings);
  }

  /**
   * Returns the next message, or null after the timeout or once closed.
   *
   * @param timeoutNs 0 not to wait, {@link Long#MAX_VALUE} to wait for ever
   */
  public @Nullable Envelope take(long timeoutNs) throws InterruptedException {
    long leftNs = timeoutNs;
    while (true) {
      Envelope message;
      boolean drained;
      inbox.lock.lock();
      try {
        message = inbox.isPaused() ? null : backlog.poll();
        drained = noteDrained();
        if (message == null && !drained) {
          if (closed || leftNs <= 0) {
            return null;
          }
          leftNs = inbox.await(leftNs, inbox.isPaused() ? Long.MAX_VALUE : backlog.nextDueInNs());
        }
      } finally {
        inbox.lock.unlock();
      }
      if (drained) {
        reopen();
      }
      if (message != null) {
        return message;
      }
    }
  }

  /** Sets who {@link Inbox#dispatch} gives this subscription's messages to; null for nobody. */
  public void setHandler(@Nullable Consumer<Envelope> handler) {
    change(() -> this.handler = handler);
  }

  /** Puts messages back at the front of their priority, in this order. */
  public void requeue(List<Envelope> messages) {
    change(() -> {
      for (int i = messages.size() - 1; i >= 0 && !closed; i--) {
        backlog.addFirst(messages.get(i));
      }
    });
  }

  /** Ends the subscription and drops its backlog. */
  public void close() {
    router.remove(feed);
    change(() -> {
      closed = true;
      handler = null;
      backlog.clear();
    });
  }

  /** Takes a chain of batches, under the inbox's lock; returns whether the backlog is now full. */
  boolean accept(Batch first) {
    if (first.count == 1
        && first.peek().style().persistent()
        && first.peek().localSender() == null) {
      inbox.expectRounds();
    }
    Batch batch = first;
    while (batch != null) {
      Batch following = batch.next;
      batch.next = null;
      backlog.add(batch);
      batch = following;
    }
    if (!full && backlog.bytes() >= maxBacklog) {
      full = !makeRoom();
    }
    inbox.onChanged(this);
    return full;
  }

  /** Drops what has expired from a backlog that was full; returns whether it still is. */
  boolean isStillFull(boolean dropExpired) {
    inbox.lock.lock();
    try {
      if (dropExpired) {
        backlog.dropAllExpired();
        inbox.onChanged(this);
      }
      noteDrained();
      return full;
    } finally {
      inbox.unlockAndWake();
    }
  }

  boolean isOverdrawn() {
    inbox.lock.lock();
    try {
      return backlog.bytes() >= OVERDRAFT * maxBacklog;
    } finally {
      inbox.lock.unlock();
    }
  }

  /** Returns whether a full backlog has just gone down to half; if so, {@link #reopen} is owed. */
  boolean noteDrained() {
    boolean drained = full && backlog.bytes() <= maxBacklog / 2;
    if (drained) {
      full = false;
    }
    return drained;
  }

  /** Lets messages in again. The inbox's lock must not be held. */
  void reopen() {
    router.recheck(feed);
  }

  private boolean makeRoom() {
    if (!feed.seenExpiring) {
      return false;
    }
    backlog.dropExpiredHeads();
    if (backlog.bytes() < maxBacklog) {
      return true;
    }
    // A pass over everything must gain enough not to be needed again at once.
    backlog.dropAllExpired();
    return backlog.bytes() < maxBacklog / 4 * 3;
  }

  private void change(Runnable change) {
    inbox.lock.lock();
    try {
      change.run();
      inbox.onChanged(this);
    } finally {
      inbox.unlockAndWake();
    }
  }
}
