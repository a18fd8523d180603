package io.fjm2.jms.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.LogText;
import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Messages;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.Definition;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A subscriber to a topic, or a receiver from a queue. */
public final class Fjm2Consumer implements TopicSubscriber, QueueReceiver {
  static final long FOR_EVER = Long.MAX_VALUE;

  private static final Logger LOG = LoggerFactory.getLogger(Fjm2Consumer.class);
  private static final int SHOWN_SELECTOR = 60;

  private final Fjm2Session session;
  private final Fjm2Destination destination;
  private final @Nullable String selectorText;
  private final boolean noLocal;
  private final Source source;
  private final int maxRedeliveries;

  /** Null where messages are acknowledged as they are delivered. */
  private final @Nullable Unacknowledged unacknowledged;

  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable MessageListener listener;
  private volatile boolean closed;

  Fjm2Consumer(
      Fjm2Session session,
      Fjm2Destination destination,
      @Nullable String selectorText,
      boolean noLocal,
      @Nullable Definition stored)
      throws JMSException {
    this.session = session;
    this.destination = destination;
    this.selectorText = selectorText == null || selectorText.isBlank() ? null : selectorText;
    this.noLocal = noLocal;
    maxRedeliveries = session.connection.settings.maxRedeliveries();
    unacknowledged = session.unacknowledged;
    source =
        stored != null
            ? StoreSource.open(session, stored)
            : open(session, destination, this.selectorText, noLocal);
  }

  private static Source open(
      Fjm2Session session,
      Fjm2Destination destination,
      @Nullable String selectorText,
      boolean noLocal)
      throws JMSException {
    Fjm2Connection connection = session.connection;
    Selector selector =
        Selector.parse(
            selectorText, noLocal && destination instanceof Topic ? connection.identity : null);
    destination.checkReceivable();
    QueueBacklog queue =
        destination.isTemporary() ? connection.temporaries.attach(destination) : null;
    try {
      Subscription subscription =
          connection.bus.subscribe(
              destination.address(),
              session.dispatcher.inbox,
              queue == null ? selector : Selector.NOTHING,
              describe(connection.getClientID(), selectorText));
      return queue == null ? new Source(subscription) : queue.newReader(subscription, selector);
    } catch (BusException e) {
      connection.temporaries.detach(destination);
      throw Errors.from(e);
    }
  }

  /** Gives whoever reads a blocked publisher's error something to find the consumer by. */
  private static String describe(@Nullable String clientId, @Nullable String selector) {
    return (clientId == null ? "" : "client " + clientId + ", ")
        + (selector == null
            ? ""
            : "selector "
                + selector.substring(0, Math.min(SHOWN_SELECTOR, selector.length()))
                + ", ")
        + "created by thread "
        + Thread.currentThread().getName();
  }

  /** Converts a JMS timeout, in which 0 means for ever. */
  public static long toNanos(long timeoutMs) {
    return timeoutMs == 0 ? FOR_EVER : MILLISECONDS.toNanos(Math.max(0, timeoutMs));
  }

  @Override
  public @Nullable Message receive() throws JMSException {
    return next(FOR_EVER);
  }

  @Override
  public @Nullable Message receive(long timeoutMs) throws JMSException {
    return next(toNanos(timeoutMs));
  }

  @Override
  public @Nullable Message receiveNoWait() throws JMSException {
    return next(0);
  }

  private @Nullable Message next(long timeoutNs) throws JMSException {
    Envelope envelope = take(timeoutNs);
    if (envelope == null) {
      return null;
    }
    onConsumed();
    return Messages.received(envelope, session);
  }

  private void onConsumed() {
    if (unacknowledged == null) {
      source.onConsumed();
    }
  }

  /**
   * JMS 8.6: a message of the wrong type stays first in line, unless the session has to settle it.
   */
  public <T> @Nullable T receiveBody(Class<T> type, long timeoutNs) throws JMSException {
    Envelope envelope = take(timeoutNs);
    if (envelope == null) {
      return null;
    }
    try {
      T body = Messages.received(envelope, session).getBody(type);
      if (body == null) {
        throw new MessageFormatException("The message has no body: take it with receive.");
      }
      onConsumed();
      return body;
    } catch (MessageFormatException e) {
      if (unacknowledged == null) {
        source.giveBack(envelope, false);
      }
      throw e;
    }
  }

  private @Nullable Envelope take(long timeoutNs) throws JMSException {
    checkOpen();
    if (listener != null) {
      throw Errors.illegalState("This consumer has a MessageListener: remove it to call receive.");
    }
    try {
      // The clock is read only when there is a wait to time.
      Envelope entry = source.subscription.take(0);
      Envelope message = entry == null ? null : admit(entry);
      return message != null ? message : awaitMessage(timeoutNs);
    } catch (InterruptedException e) {
      throw Errors.interrupted(e);
    }
  }

  private @Nullable Envelope awaitMessage(long timeoutNs)
      throws InterruptedException, JMSException {
    long start = System.nanoTime();
    boolean caughtUp = false;
    for (long leftNs = timeoutNs; ; ) {
      Envelope entry = session.dispatcher.isClosed() ? null : source.subscription.take(leftNs);
      if (entry == null) {
        session.connection.checkNotFailed();
        if (caughtUp || !source.catchUp()) {
          return null;
        }
        caughtUp = true;
        leftNs = 0;
        continue;
      }
      Envelope message = admit(entry);
      if (message != null) {
        return message;
      }
      leftNs =
          timeoutNs == FOR_EVER ? FOR_EVER : Math.max(0, timeoutNs - (System.nanoTime() - start));
    }
  }

  /** Returns the message to hand to the application, now counted as delivered; or null. */
  private @Nullable Envelope admit(Envelope entry) {
    Envelope message = source.claim(entry);
    if (message == null) {
      return null;
    }
    if (message.redeliveries() > maxRedeliveries && source.setAside(session, message)) {
      return null;
    }
    if (unacknowledged != null) {
      source.keep(message, unacknowledged);
    }
    return message;
  }

  private void deliver(MessageListener target, Envelope entry) {
    Envelope message = admit(entry);
    if (message == null) {
      return;
    }
    boolean failed = false;
    session.recoveredInListener = false;
    try {
      target.onMessage(Messages.received(message, session));
    } catch (Throwable e) {
      failed = true;
      LOG.warn("A MessageListener on {} threw", LogText.printable(destination.address()), e);
    }
    // JMS 8.7: where the application does not acknowledge, a failure means redelivery at once.
    if (unacknowledged == null && (failed || session.recoveredInListener)) {
      source.giveBack(message, true);
    } else {
      onConsumed();
    }
  }

  @Override
  public @Nullable MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return listener;
  }

  @Override
  public void setMessageListener(@Nullable MessageListener target) throws JMSException {
    checkOpen();
    listener = target;
    source.subscription.setHandler(target == null ? null : entry -> deliver(target, entry));
    if (target != null) {
      session.dispatcher.onListenerSet();
    }
  }

  @Override
  public @Nullable String getMessageSelector() throws JMSException {
    checkOpen();
    return selectorText;
  }

  @Override
  public Topic getTopic() throws JMSException {
    checkOpen();
    return Fjm2Producer.as(Topic.class, destination);
  }

  @Override
  public Queue getQueue() throws JMSException {
    checkOpen();
    return Fjm2Producer.as(Queue.class, destination);
  }

  @Override
  public boolean getNoLocal() throws JMSException {
    checkOpen();
    return noLocal;
  }

  @Override
  public void close() {
    stopDelivery();
    session.dispatcher.awaitIdle();
    if (!closed) {
      source.awaitClosed();
    }
    closed = true;
    session.forget(this);
  }

  void stopDelivery() {
    if (ended.compareAndSet(false, true)) {
      source.close();
      if (destination.isTemporary()) {
        session.connection.temporaries.detach(destination);
      }
    }
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw session.connection.closedError("consumer");
    }
  }
}
