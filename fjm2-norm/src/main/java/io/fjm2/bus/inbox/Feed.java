package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.LossEvent;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The node's end of a subscription: gathers messages without its inbox's lock, to hand them over in
 * one go. Guarded by the node's lock.
 */
final class Feed {
  /** Losses are summed by publisher and topic, in a table of at most this size. */
  private static final int MAX_DROP_GROUPS = 1024;

  private static final int MAX_BATCH = 256;

  private record Source(Origin origin, String topic) {}

  final Subscription subscription;
  final LocalInterest interest;
  final SubscriptionSettings settings;
  boolean full;

  /** Whether the backlog was full after the last hand-over. */
  boolean filledBacklog;

  boolean seenExpiring;
  boolean removed;

  private final Router router;
  private final Map<Source, long[]> dropped = new HashMap<>();
  private @Nullable Batch first;
  private @Nullable Batch last;

  Feed(
      Router router,
      Subscription subscription,
      LocalInterest interest,
      SubscriptionSettings settings) {
    this.router = router;
    this.subscription = subscription;
    this.interest = interest;
    this.settings = settings;
  }

  void offer(Envelope message) {
    if (full && settings.dropWhenFull()) {
      drop(message);
      return;
    }
    Style style = message.style();
    Batch batch = last;
    if (batch == null) {
      batch = new Batch(style, 4);
      first = batch;
      last = batch;
      router.onStaged(this);
    } else if (!batch.accepts(style)) {
      batch.next = new Batch(style, Math.min(MAX_BATCH, 4 * batch.count));
      batch = batch.next;
      last = batch;
    }
    if (style.timeToLiveMs() != 0) {
      seenExpiring = true;
    }
    batch.add(message);
  }

  /** Hands over what has been offered. Needs the inbox's lock too. */
  void handOver() {
    Batch chain = requireNonNull(first);
    first = null;
    last = null;
    filledBacklog = !removed && subscription.accept(chain);
  }

  void reportDrops() {
    dropped.forEach((source, count) ->
        router.report(
            new LossEvent(
                LossEvent.Cause.SLOW_CONSUMER,
                source.origin().name(),
                source.topic(),
                OptionalLong.of(count[0])),
            Set.of(settings.losses())));
    dropped.clear();
  }

  private void drop(Envelope message) {
    if (dropped.size() >= MAX_DROP_GROUPS) {
      reportDrops();
    }
    dropped.computeIfAbsent(new Source(message.origin(), message.topic()), _ -> new long[1])[0]++;
  }
}
