package io.fjm2.jms.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Filter;
import io.fjm2.bus.message.Origin;
import io.fjm2.jms.Errors;
import io.fjm2.jms.Waits;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.destination.Fjm2TemporaryQueue;
import io.fjm2.jms.destination.Fjm2TemporaryTopic;
import io.fjm2.jms.destination.TemporaryOwner;
import io.fjm2.jms.selector.Selector;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A connection's temporary destinations. Each holds a subscription for as long as it lives, which
 * shows other nodes that it exists. One thread moves the messages of queues into their backlogs.
 */
final class Temporaries implements TemporaryOwner {
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final long SWEEP_INTERVAL_NS = MILLISECONDS.toNanos(200);

  private final Bus bus;
  private final Map<Fjm2Destination, Held> held = new ConcurrentHashMap<>();
  private @Nullable Inbox inbox;
  private boolean pumping;
  private volatile boolean closed;

  private static final class Held {
    final Subscription subscription;
    final @Nullable QueueBacklog backlog;
    int consumers;

    Held(Subscription subscription, @Nullable QueueBacklog backlog) {
      this.subscription = subscription;
      this.backlog = backlog;
    }
  }

  Temporaries(Bus bus) {
    this.bus = bus;
  }

  static boolean isOf(Origin node, Fjm2Destination temporary) {
    return temporary.address().contains(prefix(node));
  }

  private static String prefix(Origin node) {
    return Long.toHexString(node.id()) + "-";
  }

  private String newName() {
    return prefix(bus.origin()) + NUMBERS.incrementAndGet();
  }

  synchronized TemporaryTopic createTopic() throws JMSException {
    Fjm2TemporaryTopic topic = Fjm2TemporaryTopic.create(newName(), this);
    held.put(topic, new Held(subscribe(topic, Selector.NOTHING), null));
    return topic;
  }

  synchronized TemporaryQueue createQueue(int maxBytes) throws JMSException {
    Fjm2TemporaryQueue queue = Fjm2TemporaryQueue.create(newName(), this);
    Subscription subscription = subscribe(queue, null);
    held.put(
        queue, new Held(subscription, QueueBacklog.fedBy(subscription, maxBytes, bus.counters())));
    if (!pumping) {
      pumping = true;
      Inbox arrivals = inbox();
      Thread pump = new Thread(() -> pump(arrivals), "fjm2-temporary-queues");
      pump.setDaemon(true);
      pump.start();
    }
    return queue;
  }

  private void pump(Inbox arrivals) {
    for (long sweptAtNs = System.nanoTime(); !closed; ) {
      Waits.uninterruptibly(() -> arrivals.dispatch(SWEEP_INTERVAL_NS));
      if (System.nanoTime() - sweptAtNs >= SWEEP_INTERVAL_NS) {
        sweptAtNs = System.nanoTime();
        for (Held entry : held.values()) {
          if (entry.backlog != null) {
            entry.backlog.dropExpiredIfFull();
          }
        }
      }
    }
  }

  private Inbox inbox() {
    if (inbox == null) {
      inbox = new Inbox();
      inbox.setPaused(false);
    }
    return inbox;
  }

  private Subscription subscribe(Fjm2Destination destination, @Nullable Filter filter)
      throws JMSException {
    try {
      return bus.subscribe(destination.address(), inbox(), filter, "a temporary destination");
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }

  /** Counts a consumer in, and returns the backlog if the destination is a queue. */
  synchronized @Nullable QueueBacklog attach(Fjm2Destination destination) throws JMSException {
    Held entry = owned(destination);
    entry.consumers++;
    return entry.backlog;
  }

  synchronized void detach(Fjm2Destination destination) {
    Held entry = held.get(destination);
    if (entry != null) {
      entry.consumers--;
    }
  }

  synchronized QueueBacklog backlogOf(Fjm2Destination queue) throws JMSException {
    return Objects.requireNonNull(owned(queue).backlog);
  }

  private Held owned(Fjm2Destination destination) throws InvalidDestinationException {
    Held entry = held.get(destination);
    if (entry == null) {
      throw new InvalidDestinationException(
          "This temporary destination is deleted or another connection's: only its creator's connection may consume from it.");
    }
    return entry;
  }

  @Override
  public synchronized void delete(Fjm2Destination destination) throws JMSException {
    Held entry = held.get(destination);
    if (entry != null) {
      if (entry.consumers > 0) {
        throw Errors.illegalState(
            "The temporary destination still has a consumer: close that first.");
      }
      held.remove(destination);
      entry.subscription.close();
    }
  }

  /** Closing the bus ends the subscriptions. */
  synchronized void close() {
    closed = true;
    held.clear();
    if (inbox != null) {
      inbox.wakeUp();
    }
  }
}
