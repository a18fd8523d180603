package io.fjm2.bus.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The sends on one lane that await their audience. Guarded by the lane's lock, unless it says so.
 */
final class Confirmations {
  private final List<Audience> confirming = new ArrayList<>();

  /** Guarded by the node's lock. */
  private final ArrayDeque<Audience.Pending> confirmed = new ArrayDeque<>();

  private @Nullable Exception abortedBy;

  /**
   * Returns a future for all that an audience is owed, which is {@link Lane#CONFIRMED} if it has
   * it.
   */
  CompletableFuture<Void> await(Audience audience) {
    Audience.Pending last = audience.pending.peekLast();
    if (last == null || last.end != audience.end) {
      if (audience.hasConfirmed(audience.end, audience.mark)) {
        return Lane.CONFIRMED;
      }
      if (last == null) {
        confirming.add(audience);
      }
      last = new Audience.Pending(audience.end);
      audience.pending.addLast(last);
    }
    last.mark = audience.mark;
    if (abortedBy != null) {
      last.confirmed.completeExceptionally(abortedBy);
    }
    return last.confirmed;
  }

  void collect() {
    for (int i = confirming.size() - 1; i >= 0; i--) {
      Audience audience = confirming.get(i);
      while (!audience.pending.isEmpty()
          && audience.hasConfirmed(
              audience.pending.getFirst().end, audience.pending.getFirst().mark)) {
        confirmed.addLast(audience.pending.removeFirst());
      }
      if (audience.pending.isEmpty()) {
        confirming.remove(i);
      }
    }
  }

  /** Wakes the senders that waited, which would at once want the lane's lock: so not under it. */
  void completeCollected() {
    while (!confirmed.isEmpty()) {
      confirmed.removeFirst().confirmed.complete(null);
    }
  }

  /** Fails those that are pending, and any that would be from now on. */
  void abort(Exception cause) {
    abortedBy = cause;
    confirming.forEach(audience ->
        audience.pending.forEach(pending -> pending.confirmed.completeExceptionally(cause)));
  }
}
