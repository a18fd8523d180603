package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One subscription's waiting messages, by priority. Guarded by its inbox's lock. */
final class Backlog {
  private record Delayed(long dueMs, long order, Envelope message) {}

  private final @Nullable Batch[] heads = new Batch[Style.MAX_PRIORITY + 1];
  private final @Nullable Batch[] tails = new Batch[Style.MAX_PRIORITY + 1];
  private final PriorityQueue<Delayed> delayed =
      new PriorityQueue<>(
          1, Comparator.comparingLong(Delayed::dueMs).thenComparingLong(Delayed::order));
  private final LongSupplier wallClockMs;
  private final Counters counters;

  /** A bit for each priority that has messages. */
  private int occupied;

  private long bytes;
  private long delayedCount;

  Backlog(LongSupplier wallClockMs, Counters counters) {
    this.wallClockMs = wallClockMs;
    this.counters = counters;
  }

  long bytes() {
    return bytes;
  }

  boolean hasReady() {
    return occupied != 0;
  }

  /** Returns how long until a delayed message is due, or {@link Long#MAX_VALUE}. */
  long nextDueInNs() {
    Delayed first = delayed.peek();
    return first == null
        ? Long.MAX_VALUE
        : MILLISECONDS.toNanos(Math.max(0, first.dueMs() - wallClockMs.getAsLong()));
  }

  void add(Batch batch) {
    bytes += batch.bytes;
    if (!batch.delayed) {
      append(batch);
      return;
    }
    while (batch.taken < batch.count) {
      Envelope message = batch.take();
      delayed.add(new Delayed(message.deliveryTime(), delayedCount++, message));
    }
  }

  void addFirst(Envelope message) {
    Batch batch = single(message);
    bytes += batch.bytes;
    batch.next = heads[batch.priority];
    if (batch.next == null) {
      append(batch);
    } else {
      heads[batch.priority] = batch;
    }
  }

  /** Returns the next message that is due and has not expired. */
  @Nullable Envelope poll() {
    if (!delayed.isEmpty()) {
      promoteDue();
    }
    while (occupied != 0) {
      Envelope message = take(Integer.SIZE - 1 - Integer.numberOfLeadingZeros(occupied));
      if (message.style().timeToLiveMs() == 0 || !dropIfExpired(message, wallClockMs.getAsLong())) {
        return message;
      }
    }
    return null;
  }

  void promoteDue() {
    while (nextDueInNs() == 0) {
      append(single(delayed.remove().message()));
    }
  }

  /** Drops the expired messages at the front of each priority, which is usually all of them. */
  void dropExpiredHeads() {
    long nowMs = wallClockMs.getAsLong();
    for (int priority = 0; priority < heads.length; priority++) {
      for (Batch head = heads[priority];
          head != null && dropIfExpired(head.peek(), nowMs);
          head = heads[priority]) {
        take(priority);
      }
    }
  }

  void dropAllExpired() {
    long nowMs = wallClockMs.getAsLong();
    promoteDue();
    for (int priority = 0; priority < heads.length; priority++) {
      Batch batch = heads[priority];
      heads[priority] = null;
      tails[priority] = null;
      occupied &= ~(1 << priority);
      while (batch != null) {
        Batch following = batch.next;
        batch.next = null;
        if (compact(batch, nowMs)) {
          append(batch);
        }
        batch = following;
      }
    }
  }

  void clear() {
    Arrays.fill(heads, null);
    Arrays.fill(tails, null);
    delayed.clear();
    occupied = 0;
    bytes = 0;
  }

  /** Returns whether anything is left of the batch. */
  private boolean compact(Batch batch, long nowMs) {
    int kept = 0;
    while (batch.taken < batch.count) {
      Envelope message = batch.take();
      if (dropIfExpired(message, nowMs)) {
        bytes -= message.footprint();
      } else {
        batch.messages[kept++] = message;
      }
    }
    batch.taken = 0;
    batch.count = kept;
    return kept > 0;
  }

  private boolean dropIfExpired(Envelope message, long nowMs) {
    boolean expired = message.hasExpired(nowMs);
    if (expired) {
      counters.increment(Counter.EXPIRED_MESSAGES);
    }
    return expired;
  }

  private Envelope take(int priority) {
    Batch head = requireNonNull(heads[priority]);
    Envelope message = head.take();
    bytes -= message.footprint();
    if (head.taken == head.count) {
      heads[priority] = head.next;
      if (head.next == null) {
        tails[priority] = null;
        occupied &= ~(1 << priority);
      }
      head.next = null; // or a spent batch in the old generation would keep all later ones alive
    }
    return message;
  }

  private void append(Batch batch) {
    Batch tail = tails[batch.priority];
    if (tail == null) {
      heads[batch.priority] = batch;
    } else {
      tail.next = batch;
    }
    tails[batch.priority] = batch;
    occupied |= 1 << batch.priority;
  }

  private static Batch single(Envelope message) {
    Batch batch = new Batch(message.style().priority(), false, 1);
    batch.add(message);
    return batch;
  }
}
