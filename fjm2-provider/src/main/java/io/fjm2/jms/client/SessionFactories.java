package io.fjm2.jms.client;

import io.fjm2.api.Options;
import io.fjm2.bus.BusException;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2BytesMessage;
import io.fjm2.jms.message.Fjm2MapMessage;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Fjm2ObjectMessage;
import io.fjm2.jms.message.Fjm2StreamMessage;
import io.fjm2.jms.message.Fjm2TextMessage;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.client.Request;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.QueueName;
import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.QueueReceiver;
import jakarta.jms.QueueSender;
import jakarta.jms.QueueSession;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The half of a session that only makes things: messages, destinations, producers and consumers.
 */
abstract class SessionFactories implements TopicSession, QueueSession {
  private static final int MAX_NAME_LENGTH = 255;

  final Fjm2Connection connection;
  private final Domain domain;

  SessionFactories(Fjm2Connection connection, Domain domain) {
    this.connection = connection;
    this.domain = domain;
  }

  abstract void checkOpen() throws JMSException;

  @Override
  public abstract Fjm2Producer createProducer(@Nullable Destination destination)
      throws JMSException;

  @Override
  public abstract Fjm2Consumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) throws JMSException;

  final void checkOpenFor(Domain needed) throws JMSException {
    checkOpen();
    domain.require(needed);
  }

  /** Makes a consumer, which the store feeds if it is told what to open there. */
  abstract Fjm2Consumer newConsumer(
      Fjm2Destination destination,
      @Nullable String selector,
      boolean noLocal,
      @Nullable Definition inStore)
      throws JMSException;

  /** Checks the use of a lasting queue, and returns what to ask the store for. */
  final Definition defineQueue(Fjm2Destination queue, @Nullable String selector)
      throws JMSException {
    String checked = checkSource(queue, selector);
    connection.settings.checkUsable(queue);
    return Definition.ofQueue(queue.toString(), checked);
  }

  /** Returns the selector, or an empty text for none. */
  private static String checkSource(Fjm2Destination source, @Nullable String selector)
      throws JMSException {
    source.checkReceivable();
    return selector == null || Selector.parse(selector, null) == null ? "" : selector;
  }

  /** Reports a missing store last: whatever else is wrong would stay wrong with one. */
  private Fjm2Consumer subscribe(
      QueueName.Kind kind,
      boolean shared,
      Topic topic,
      String name,
      @Nullable String selector,
      boolean noLocal)
      throws JMSException {
    checkOpenFor(Domain.TOPICS);
    Fjm2Destination source = Fjm2Destination.of(topic);
    if (!(source instanceof Topic)) {
      throw new InvalidDestinationException("A subscription needs a topic, and this is a queue.");
    }
    String checked = checkSource(source, selector);
    connection.settings.requireStore("Durable and shared subscriptions");
    if (!shared && connection.getClientID() == null) {
      throw Errors.illegalState(
          "An unshared durable subscription needs a client id: call setClientID, or add clientId=NAME to the URL.");
    }
    Definition definition =
        new Definition(subscriptionName(kind, name), shared, source.address(), checked, noLocal);
    return newConsumer(source, selector, noLocal, definition);
  }

  private QueueName subscriptionName(QueueName.Kind kind, @Nullable String name)
      throws JMSException {
    if (name == null || name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
      throw new InvalidDestinationException(
          "A subscription's name must have 1 to " + MAX_NAME_LENGTH + " characters.");
    }
    return new QueueName(kind, connection.clientIdOrEmpty(), name);
  }

  @Override
  public final Message createMessage() throws JMSException {
    checkOpen();
    return new Fjm2Message();
  }

  @Override
  public final BytesMessage createBytesMessage() throws JMSException {
    checkOpen();
    return new Fjm2BytesMessage();
  }

  @Override
  public final MapMessage createMapMessage() throws JMSException {
    checkOpen();
    return new Fjm2MapMessage();
  }

  @Override
  public final StreamMessage createStreamMessage() throws JMSException {
    checkOpen();
    return new Fjm2StreamMessage();
  }

  @Override
  public final ObjectMessage createObjectMessage() throws JMSException {
    checkOpen();
    return new Fjm2ObjectMessage();
  }

  @Override
  public final ObjectMessage createObjectMessage(@Nullable Serializable object)
      throws JMSException {
    ObjectMessage message = createObjectMessage();
    message.setObject(object);
    return message;
  }

  @Override
  public final TextMessage createTextMessage() throws JMSException {
    return createTextMessage(null);
  }

  @Override
  public final TextMessage createTextMessage(@Nullable String text) throws JMSException {
    checkOpen();
    return new Fjm2TextMessage(text);
  }

  @Override
  public final Topic createTopic(String name) throws JMSException {
    checkOpenFor(Domain.TOPICS);
    return Fjm2Destination.topic(name);
  }

  @Override
  public final Queue createQueue(String name) throws JMSException {
    checkOpenFor(Domain.QUEUES);
    return Fjm2Destination.queue(name);
  }

  @Override
  public final TemporaryTopic createTemporaryTopic() throws JMSException {
    checkOpenFor(Domain.TOPICS);
    return connection.temporaries.createTopic();
  }

  @Override
  public final TemporaryQueue createTemporaryQueue() throws JMSException {
    checkOpenFor(Domain.QUEUES);
    return connection.temporaries.createQueue(connection.settings.url().get(Options.MAX_BACKLOG));
  }

  @Override
  public final TopicPublisher createPublisher(@Nullable Topic topic) throws JMSException {
    return createProducer(topic);
  }

  @Override
  public final QueueSender createSender(@Nullable Queue queue) throws JMSException {
    return createProducer(queue);
  }

  @Override
  public final MessageConsumer createConsumer(Destination destination) throws JMSException {
    return createConsumer(destination, null, false);
  }

  @Override
  public final MessageConsumer createConsumer(Destination destination, @Nullable String selector)
      throws JMSException {
    return createConsumer(destination, selector, false);
  }

  @Override
  public final TopicSubscriber createSubscriber(Topic topic) throws JMSException {
    return createConsumer(topic, null, false);
  }

  @Override
  public final TopicSubscriber createSubscriber(
      Topic topic, @Nullable String selector, boolean noLocal) throws JMSException {
    return createConsumer(topic, selector, noLocal);
  }

  @Override
  public final QueueReceiver createReceiver(Queue queue) throws JMSException {
    return createConsumer(queue, null, false);
  }

  @Override
  public final QueueReceiver createReceiver(Queue queue, @Nullable String selector)
      throws JMSException {
    return createConsumer(queue, selector, false);
  }

  @Override
  public final QueueBrowser createBrowser(Queue queue) throws JMSException {
    return createBrowser(queue, null);
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(Topic topic, String name)
      throws JMSException {
    return createDurableSubscriber(topic, name, null, false);
  }

  @Override
  public final TopicSubscriber createDurableSubscriber(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    return subscribe(QueueName.Kind.DURABLE, false, topic, name, selector, noLocal);
  }

  @Override
  public final MessageConsumer createDurableConsumer(Topic topic, String name) throws JMSException {
    return createDurableSubscriber(topic, name);
  }

  @Override
  public final MessageConsumer createDurableConsumer(
      Topic topic, String name, @Nullable String selector, boolean noLocal) throws JMSException {
    return createDurableSubscriber(topic, name, selector, noLocal);
  }

  @Override
  public final MessageConsumer createSharedConsumer(Topic topic, String name) throws JMSException {
    return createSharedConsumer(topic, name, null);
  }

  @Override
  public final MessageConsumer createSharedConsumer(
      Topic topic, String name, @Nullable String selector) throws JMSException {
    return subscribe(QueueName.Kind.SHARED, true, topic, name, selector, false);
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(Topic topic, String name)
      throws JMSException {
    return createSharedDurableConsumer(topic, name, null);
  }

  @Override
  public final MessageConsumer createSharedDurableConsumer(
      Topic topic, String name, @Nullable String selector) throws JMSException {
    return subscribe(QueueName.Kind.DURABLE, true, topic, name, selector, false);
  }

  @Override
  public final void unsubscribe(String name) throws JMSException {
    checkOpenFor(Domain.TOPICS);
    if (!connection.settings.durable()) {
      throw new InvalidDestinationException(
          Errors.needsStore("Durable subscriptions").getMessage());
    }
    try {
      connection.link().execute(Request.delete(subscriptionName(QueueName.Kind.DURABLE, name)));
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }
}
