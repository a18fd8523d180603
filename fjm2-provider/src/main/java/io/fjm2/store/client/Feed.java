package io.fjm2.store.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.LossEvent;
import io.fjm2.bus.BusException;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.Refusal;
import io.fjm2.store.wire.StoredMessage;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One consumer of a queue or subscription. It asks for nothing until its application does, and
 * keeps only the keys of what it has handed out: the store does all redelivery. Safe for any
 * thread.
 */
public final class Feed {
  /** How long acknowledgements may be gathered while further messages are waiting. */
  private static final long GATHER_NS = MILLISECONDS.toNanos(1);

  /** Bounds the look at the store that an empty receive takes. */
  private static final long CATCH_UP_NS = SECONDS.toNanos(1);

  private final Link link;
  private final long id;
  private final Definition definition;
  private final Runnable bell;
  private final Prefetch prefetch;

  /** Handed out, and neither acknowledged nor given back. */
  private final Keys unsettled = new Keys();

  /** Acknowledged, and not yet sent. */
  private final Keys finished = new Keys();

  private long queue;
  private long generation;
  private long flushedAtNs;
  private @Nullable Refusal refusal;
  private boolean answered;
  private boolean rung;
  private boolean closed;

  private Feed(Link link, Definition definition, Runnable bell) {
    this.link = link;
    this.definition = definition;
    this.bell = bell;
    id = link.newFeedId();
    prefetch = new Prefetch(link.prefetchBytes);
  }

  /**
   * Opens a consumer, and makes its queue or subscription if need be.
   *
   * @param bell asks for one call of {@link #take}, when the application next wants a message
   */
  public static Feed open(Link link, Definition definition, Runnable bell) throws BusException {
    synchronized (link) {
      Feed feed = new Feed(link, definition, bell);
      link.feeds.put(feed.id, feed);
      feed.reopen();
      try {
        link.require(() -> feed.queue != 0 || feed.refusal != null, link.deadlineNs());
        if (feed.refusal != null) {
          throw feed.refused(feed.refusal);
        }
        return feed;
      } catch (BusException e) {
        feed.close();
        throw e;
      }
    }
  }

  /** Returns the next message, now unsettled; or null. */
  public @Nullable Envelope take() {
    synchronized (link) {
      rung = false;
      if (!prefetch.isEmpty() && link.tether.hasLapsed(System.nanoTime())) {
        startAfresh();
      }
      Prefetch.Entry entry = prefetch.poll();
      for (; entry != null && entry.hasExpired(link.storeClockLeadMs); entry = prefetch.poll()) {
        finished.add(entry.key());
        link.bus.counters().increment(Counter.EXPIRED_MESSAGES);
      }
      Prefetch.Credit credit = answered && !closed ? prefetch.topUp() : null;
      if (credit != null) {
        link.tether.tell(
            Protocol.CREDIT,
            id,
            out -> {
              out.writeNumber(credit.messages());
              out.writeNumber(credit.bytes());
            });
      }
      if (!prefetch.isEmpty()) {
        ring();
      }
      if (entry == null) {
        return null;
      }
      unsettled.add(entry.key());
      return entry.message();
    }
  }

  /** Waits until the store has sent what it has for a consumer that has asked and has nothing. */
  public void catchUp() {
    synchronized (link) {
      if (prefetch.hasAsked() && prefetch.isEmpty()) {
        link.ping(id, CATCH_UP_NS);
      }
    }
  }

  /**
   * Acknowledges what is unsettled, without waiting.
   *
   * @param lazily whether that may be left to the link's next tick
   */
  public void acknowledgeSoon(boolean lazily) {
    synchronized (link) {
      while (!unsettled.isEmpty()) {
        finished.add(unsettled.removeLast());
      }
      if (!lazily && (prefetch.isEmpty() || System.nanoTime() - flushedAtNs > GATHER_NS)) {
        flushAcknowledgements();
      }
      forgetIfDone();
    }
  }

  /** Adds what is unsettled to a request, and returns whether there was any. It stays unsettled. */
  public boolean acknowledgeIn(Request request) {
    synchronized (link) {
      if (!unsettled.isEmpty()) {
        request.acknowledge(queue, id, unsettled);
      }
      return !unsettled.isEmpty();
    }
  }

  /**
   * Notes that the store has, or is sure to get, the request that acknowledges what is unsettled.
   */
  public void onSettled() {
    synchronized (link) {
      unsettled.clear();
      forgetIfDone();
    }
  }

  /** Replaces the message last taken by another, in one step and whatever its session does next. */
  public void replaceLast(String address, Outgoing message) {
    synchronized (link) {
      if (!unsettled.isEmpty()) {
        Keys last = new Keys();
        last.add(unsettled.removeLast());
        Request move =
            Request.commit(new ByteWriter(), Protocol.ATOMIC | Protocol.MOVE, "a dead letter");
        move.acknowledge(queue, id, last);
        link.post(move.add(link.bus.origin(), address, message), Link.Stake.NONE);
      }
    }
  }

  /**
   * Gives back what is unsettled, and what is prefetched so that the order stays.
   *
   * @param counted whether the unsettled count as delivered
   */
  public void giveBack(boolean counted) {
    synchronized (link) {
      if (!unsettled.isEmpty()) {
        if (!counted) {
          unsettled.clear();
        }
        reset(Protocol.FAILED);
        onSettled();
      }
    }
  }

  /** Takes no more. What is unsettled stays so until its session decides. */
  public void close() {
    synchronized (link) {
      if (!closed) {
        closed = true;
        reset(0);
        forgetIfDone();
      }
    }
  }

  public boolean isDone() {
    synchronized (link) {
      return closed && unsettled.isEmpty();
    }
  }

  void onDelivery(long ofGeneration, long key, StoredMessage message, int redeliveries) {
    if (ofGeneration == generation) {
      prefetch.add(
          new Prefetch.Entry(
              key, message.toEnvelope(redeliveries), message.length(), message.expiresAt()));
      ring();
    }
  }

  void giveBackSurplus() {
    if (prefetch.hasSurplus()) {
      reset(0);
    }
  }

  void flushAcknowledgements() {
    if (!finished.isEmpty()) {
      Request request = Request.commit(new ByteWriter(), Protocol.LAZY, "an acknowledgement");
      request.acknowledge(queue, id, finished);
      link.post(request, Link.Stake.NONE);
      finished.clear();
      flushedAtNs = System.nanoTime();
    }
  }

  /** Gives back what is prefetched or on its way. */
  void startAfresh() {
    if (!closed) {
      reset(0);
    }
  }

  /** Opens it on a new channel, on which the store knows nothing of it. */
  void reopen() {
    answered = false;
    prefetch.clear();
    generation = 0;
    if (closed) {
      return;
    }
    long startNs = System.nanoTime();
    link.calls.call(
        Protocol.OPEN,
        out -> {
          out.writeNumber(id);
          definition.writeTo(out);
          unsettled.writeTo(out);
        },
        (why, result) -> {
          if (why != null) {
            onRefused(why);
          } else if (result != null) {
            onOpened(result.readNumber());
            answered = true;
            prefetch.roundTripNs = Math.min(CATCH_UP_NS, System.nanoTime() - startNs);
            ring();
          }
        });
  }

  /** Another id means that the store ended ours while the link was down, and has made a new one. */
  private void onOpened(long queueId) {
    if (queue != 0 && queue != queueId) {
      link.bus.reportLoss(
          new LossEvent(
              LossEvent.Cause.CUT_OFF,
              "the store",
              definition.name().toString(),
              OptionalLong.empty()));
    }
    queue = queueId;
  }

  private void onRefused(Refusal why) {
    refusal = why;
    if (queue != 0 && !closed) {
      link.fail(refused(why));
    }
  }

  private BusException refused(Refusal why) {
    return why.toException("a consumer of " + definition.name());
  }

  private void reset(int flags) {
    flushAcknowledgements();
    prefetch.clear();
    generation++;
    link.tether.tell(
        Protocol.RESET,
        id,
        out -> {
          out.writeNumber(generation);
          out.writeByte(flags | (closed ? Protocol.CLOSED : 0));
          unsettled.writeTo(out);
        });
    ring();
  }

  private void ring() {
    if (!rung && !closed) {
      rung = true;
      bell.run();
    }
  }

  private void forgetIfDone() {
    if (isDone()) {
      flushAcknowledgements();
      link.feeds.remove(id);
    }
  }
}
