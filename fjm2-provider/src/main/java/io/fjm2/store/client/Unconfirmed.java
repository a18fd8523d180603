package io.fjm2.store.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.LossEvent;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The numbered requests that the store has yet to decide. Guarded by the link's lock. */
final class Unconfirmed {
  private static final Logger LOG = LoggerFactory.getLogger(Unconfirmed.class);
  private static final long WINDOW_BYTES = 4 << 20;
  private static final int OVERHEAD_BYTES = 96;
  private static final long WARNING_INTERVAL_NS = SECONDS.toNanos(10);

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Pending(
      long number,
      byte[] bytes,
      String subject,
      Link.Stake stake,
      @Nullable CompletableFuture<Void> outcome) {}

  private record Awaited(CompletableFuture<Void> outcome, String subject, long deadlineNs) {}

  private final ArrayDeque<Pending> pending = new ArrayDeque<>();
  private final ArrayDeque<Awaited> awaited = new ArrayDeque<>();
  private final Bus bus;
  private long lost;
  private long lastNumber;
  private long bytes;
  private final Map<Link.Stake, Integer> counts = new EnumMap<>(Link.Stake.class);
  private long warnedAtNs = System.nanoTime() - WARNING_INTERVAL_NS;
  private @Nullable BusException unreported;

  Unconfirmed(Bus bus) {
    this.bus = bus;
  }

  boolean isEmpty() {
    return pending.isEmpty();
  }

  boolean hasRoom() {
    return bytes < WINDOW_BYTES;
  }

  int count(Link.Stake stake) {
    return counts.getOrDefault(stake, 0);
  }

  /** Returns the number up to which all outcomes are known. */
  long heard() {
    return lastNumber - pending.size();
  }

  /** Numbers a request, and returns its bytes. */
  byte[] add(
      Request request,
      Link.Stake stake,
      @Nullable CompletableFuture<Void> outcome,
      long deadlineNs) {
    byte[] unit = request.toBytes();
    ByteBuffer.wrap(unit).putLong(Request.NUMBER_AT, ++lastNumber);
    pending.add(new Pending(lastNumber, unit, request.subject, stake, outcome));
    if (outcome != null) {
      awaited.add(new Awaited(outcome, request.subject, deadlineNs));
    }
    bytes += unit.length + OVERHEAD_BYTES;
    counts.merge(stake, 1, Integer::sum);
    return unit;
  }

  void resendOn(Channel channel) {
    pending.forEach(request -> channel.add(request.bytes()));
  }

  void onOutcomes(Outcomes outcomes) {
    while (!pending.isEmpty() && pending.getFirst().number() <= outcomes.decided()) {
      Pending request = pending.removeFirst();
      bytes -= request.bytes().length + OVERHEAD_BYTES;
      counts.merge(request.stake(), -1, Integer::sum);
      Refusal refusal = outcomes.takeRefusal(request.number());
      if (refusal != null) {
        onRefused(request, refusal.toException(request.subject()));
      } else if (request.outcome() != null) {
        request.outcome().complete(null);
      }
    }
    reportLosses();
    while (!awaited.isEmpty() && awaited.getFirst().outcome().isDone()) {
      awaited.removeFirst();
    }
  }

  private void onRefused(Pending request, BusException cause) {
    if (request.outcome() != null) {
      request.outcome().completeExceptionally(cause);
      return;
    }
    onLost(request.stake() == Link.Stake.NONE ? 0 : 1, String.valueOf(cause.getMessage()));
    if (request.stake() == Link.Stake.PROMISED) {
      unreported = cause;
    }
  }

  /** Counts and logs messages that will not be stored, and whose sender is not waiting to hear. */
  void onLost(int count, String why) {
    lost += count;
    long nowNs = System.nanoTime();
    if (count > 0 && nowNs - warnedAtNs >= WARNING_INTERVAL_NS) {
      warnedAtNs = nowNs;
      LOG.warn("Messages that were sent without waiting are not being stored. {}", why);
    }
  }

  /** Raises one loss event for all that has been lost since the last. */
  void reportLosses() {
    if (lost > 0) {
      bus.reportLoss(
          new LossEvent(
              LossEvent.Cause.NOT_STORED,
              bus.origin().name(),
              TopicNames.REST,
              OptionalLong.of(lost)));
      lost = 0;
    }
  }

  /** Throws, once, the refusal of a send that had returned. */
  void report() throws BusException {
    BusException cause = unreported;
    if (cause != null) {
      unreported = null;
      throw new BusException(
          cause.reason(), "An earlier send is lost. " + cause.getMessage(), cause);
    }
  }

  /** Stops waiting for outcomes that are overdue. Their requests are still sent again. */
  void giveUp(long nowNs, boolean onAll) {
    while (!awaited.isEmpty() && (onAll || nowNs - awaited.getFirst().deadlineNs() >= 0)) {
      Awaited late = awaited.removeFirst();
      late.outcome()
          .completeExceptionally(
              new BusException(
                  BusException.Reason.IN_DOUBT,
                  "The store has not confirmed "
                      + late.subject()
                      + ", which may or may not take effect: check that the store is running, or raise sendTimeout."));
    }
  }
}
