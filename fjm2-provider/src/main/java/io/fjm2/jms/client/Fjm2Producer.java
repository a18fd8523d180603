package io.fjm2.jms.client;

import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueSender;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import org.jspecify.annotations.Nullable;

/** A publisher or sender: a destination and delivery options in front of the session's sender. */
final class Fjm2Producer implements TopicPublisher, QueueSender {
  private final Fjm2Session session;
  private final Sender sender;
  private final @Nullable Fjm2Destination destination;
  private Delivery delivery = Delivery.DEFAULT;

  // Hints that JMS lets a provider ignore: here an id and a timestamp cost next to nothing.
  private boolean disableMessageId;
  private boolean disableTimestamp;

  private volatile boolean closed;

  Fjm2Producer(Fjm2Session session, @Nullable Destination destination) throws JMSException {
    this.session = session;
    this.sender = session.sender();
    this.destination = destination == null ? null : Fjm2Destination.of(destination);
    if (this.destination != null) {
      this.destination.checkSendable();
      session.connection.settings.checkUsable(this.destination);
    }
  }

  static <D extends Destination> D as(Class<D> type, Fjm2Destination destination)
      throws JMSException {
    if (!type.isInstance(destination)) {
      throw Errors.illegalState("The destination is not a " + type.getSimpleName() + ".");
    }
    return type.cast(destination);
  }

  private Fjm2Destination own() throws JMSException {
    checkOpen();
    if (destination == null) {
      throw new UnsupportedOperationException(
          "This producer has no destination: pass one to send.");
    }
    return destination;
  }

  private Fjm2Destination given(@Nullable Destination to) throws JMSException {
    checkOpen();
    if (destination != null) {
      throw new UnsupportedOperationException(
          "This producer has a destination of its own: create one with null to choose at each send.");
    }
    return Fjm2Destination.of(to);
  }

  private static CompletionListener required(@Nullable CompletionListener listener) {
    if (listener == null) {
      throw new IllegalArgumentException("The CompletionListener is null: use a send without one.");
    }
    return listener;
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw session.connection.closedError("producer");
    }
  }

  @Override
  public void send(Message message) throws JMSException {
    sender.send(own(), message, delivery, null);
  }

  @Override
  public void send(Message message, int mode, int priority, long timeToLive) throws JMSException {
    sender.send(own(), message, delivery.with(mode, priority, timeToLive), null);
  }

  @Override
  public void send(Destination to, Message message) throws JMSException {
    sender.send(given(to), message, delivery, null);
  }

  @Override
  public void send(Destination to, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    sender.send(given(to), message, delivery.with(mode, priority, timeToLive), null);
  }

  @Override
  public void send(Message message, CompletionListener listener) throws JMSException {
    sender.send(own(), message, delivery, required(listener));
  }

  @Override
  public void send(
      Message message, int mode, int priority, long timeToLive, CompletionListener listener)
      throws JMSException {
    sender.send(own(), message, delivery.with(mode, priority, timeToLive), required(listener));
  }

  @Override
  public void send(Destination to, Message message, CompletionListener listener)
      throws JMSException {
    sender.send(given(to), message, delivery, required(listener));
  }

  @Override
  public void send(
      Destination to,
      Message message,
      int mode,
      int priority,
      long timeToLive,
      CompletionListener listener)
      throws JMSException {
    sender.send(given(to), message, delivery.with(mode, priority, timeToLive), required(listener));
  }

  @Override
  public void send(Queue to, Message message) throws JMSException {
    send((Destination) to, message);
  }

  @Override
  public void send(Queue to, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send((Destination) to, message, mode, priority, timeToLive);
  }

  @Override
  public void publish(Message message) throws JMSException {
    send(message);
  }

  @Override
  public void publish(Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(message, mode, priority, timeToLive);
  }

  @Override
  public void publish(Topic to, Message message) throws JMSException {
    send(to, message);
  }

  @Override
  public void publish(Topic to, Message message, int mode, int priority, long timeToLive)
      throws JMSException {
    send(to, message, mode, priority, timeToLive);
  }

  @Override
  public @Nullable Destination getDestination() throws JMSException {
    checkOpen();
    return destination;
  }

  @Override
  public @Nullable Topic getTopic() throws JMSException {
    checkOpen();
    return destination == null ? null : as(Topic.class, destination);
  }

  @Override
  public @Nullable Queue getQueue() throws JMSException {
    checkOpen();
    return destination == null ? null : as(Queue.class, destination);
  }

  @Override
  public int getDeliveryMode() throws JMSException {
    checkOpen();
    return delivery.mode();
  }

  @Override
  public void setDeliveryMode(int value) throws JMSException {
    checkOpen();
    delivery = delivery.withMode(value);
  }

  @Override
  public int getPriority() throws JMSException {
    checkOpen();
    return delivery.priority();
  }

  @Override
  public void setPriority(int value) throws JMSException {
    checkOpen();
    delivery = delivery.withPriority(value);
  }

  @Override
  public long getTimeToLive() throws JMSException {
    checkOpen();
    return delivery.timeToLiveMs();
  }

  @Override
  public void setTimeToLive(long value) throws JMSException {
    checkOpen();
    delivery = delivery.withTimeToLive(value);
  }

  @Override
  public long getDeliveryDelay() throws JMSException {
    checkOpen();
    return delivery.delayMs();
  }

  @Override
  public void setDeliveryDelay(long value) throws JMSException {
    checkOpen();
    delivery = delivery.withDelay(value);
  }

  @Override
  public boolean getDisableMessageID() throws JMSException {
    checkOpen();
    return disableMessageId;
  }

  @Override
  public void setDisableMessageID(boolean value) throws JMSException {
    checkOpen();
    disableMessageId = value;
  }

  @Override
  public boolean getDisableMessageTimestamp() throws JMSException {
    checkOpen();
    return disableTimestamp;
  }

  @Override
  public void setDisableMessageTimestamp(boolean value) throws JMSException {
    checkOpen();
    disableTimestamp = value;
  }

  @Override
  public void close() throws JMSException {
    if (!closed) {
      session.completions.refuseInCallback("close its producer");
      session.completions.awaitAll();
      closed = true;
    }
  }
}
