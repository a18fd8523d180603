package io.fjm2.jms.context;

import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.fjm2.jms.client.Fjm2Connection;
import io.fjm2.jms.client.Fjm2Consumer;
import io.fjm2.jms.client.Fjm2Session;
import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A session, made when first needed, on a connection that contexts made from it share. */
public final class Fjm2Context implements JMSContext {
  private final Fjm2Connection connection;
  private final AtomicInteger sharers;
  private final int mode;
  private volatile @Nullable Fjm2Session session;
  private volatile boolean closed;
  private boolean autoStart = true;

  /** Opens the connection of a new context. */
  public interface Connector {
    Fjm2Connection connect() throws JMSException;
  }

  private Fjm2Context(Fjm2Connection connection, AtomicInteger sharers, int mode) {
    this.connection = connection;
    this.sharers = sharers;
    this.mode = mode;
    sharers.incrementAndGet();
  }

  public static JMSContext open(Connector connector, int mode) {
    checkMode(mode);
    return new Fjm2Context(Unchecked.get(connector::connect), new AtomicInteger(), mode);
  }

  private static void checkMode(int mode) {
    Unchecked.run(() -> Fjm2Connection.checkAcknowledgeMode(mode));
  }

  private Fjm2Connection connection() {
    if (closed) {
      throw new IllegalStateRuntimeException("The context is closed: create a new one.");
    }
    return connection;
  }

  /** Making the session late leaves room for {@link #setClientID}, which must come first. */
  private Fjm2Session session() {
    Fjm2Session current = session;
    return current == null || closed ? newSession() : current;
  }

  private synchronized Fjm2Session newSession() {
    Fjm2Session created = Unchecked.get(() -> connection().createSession(mode));
    session = created;
    return created;
  }

  private JMSConsumer consumer(Unchecked.Call<MessageConsumer> creation) {
    Fjm2Consumer consumer = (Fjm2Consumer) Unchecked.get(creation);
    if (autoStart) {
      start();
    }
    return new ContextConsumer(consumer);
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    checkMode(sessionMode);
    return new Fjm2Context(connection(), sharers, sessionMode);
  }

  @Override
  public JMSProducer createProducer() {
    return new ContextProducer(session().sender());
  }

  @Override
  public void close() {
    closeSession(); // first, since it refuses a close by its own listener
    if (markClosed()) {
      closeSession(); // another thread may have made it meanwhile
      if (sharers.decrementAndGet() == 0) {
        Unchecked.run(connection::close);
      }
    }
  }

  private void closeSession() {
    Fjm2Session current = session;
    if (current != null) {
      Unchecked.run(current::close);
    }
  }

  private synchronized boolean markClosed() {
    boolean first = !closed;
    closed = true;
    return first;
  }

  @Override
  public boolean getAutoStart() {
    connection();
    return autoStart;
  }

  @Override
  public void setAutoStart(boolean autoStart) {
    connection();
    this.autoStart = autoStart;
  }

  @Override
  public int getSessionMode() {
    connection();
    return mode;
  }

  @Override
  public boolean getTransacted() {
    return getSessionMode() == SESSION_TRANSACTED;
  }

  @Override
  public @Nullable String getClientID() {
    return Unchecked.getNullable(connection()::getClientID);
  }

  @Override
  public void setClientID(String clientId) {
    Unchecked.run(() -> connection().setClientID(clientId));
  }

  @Override
  public ConnectionMetaData getMetaData() {
    return Unchecked.get(connection()::getMetaData);
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() {
    return Unchecked.getNullable(connection()::getExceptionListener);
  }

  @Override
  public void setExceptionListener(@Nullable ExceptionListener listener) {
    Unchecked.run(() -> connection().setExceptionListener(listener));
  }

  @Override
  public void start() {
    Unchecked.run(connection()::start);
  }

  @Override
  public void stop() {
    Unchecked.run(connection()::stop);
  }

  @Override
  public void acknowledge() {
    Unchecked.run(session()::acknowledge);
  }

  @Override
  public void recover() {
    Unchecked.run(session()::recover);
  }

  @Override
  public void commit() {
    Unchecked.run(session()::commit);
  }

  @Override
  public void rollback() {
    Unchecked.run(session()::rollback);
  }

  @Override
  public Message createMessage() {
    return Unchecked.get(session()::createMessage);
  }

  @Override
  public BytesMessage createBytesMessage() {
    return Unchecked.get(session()::createBytesMessage);
  }

  @Override
  public MapMessage createMapMessage() {
    return Unchecked.get(session()::createMapMessage);
  }

  @Override
  public StreamMessage createStreamMessage() {
    return Unchecked.get(session()::createStreamMessage);
  }

  @Override
  public ObjectMessage createObjectMessage() {
    return Unchecked.get(session()::createObjectMessage);
  }

  @Override
  public TextMessage createTextMessage() {
    return Unchecked.get(session()::createTextMessage);
  }

  @Override
  public ObjectMessage createObjectMessage(@Nullable Serializable object) {
    return Unchecked.get(() -> session().createObjectMessage(object));
  }

  @Override
  public TextMessage createTextMessage(@Nullable String text) {
    return Unchecked.get(() -> session().createTextMessage(text));
  }

  @Override
  public Topic createTopic(String name) {
    return Unchecked.get(() -> session().createTopic(name));
  }

  @Override
  public Queue createQueue(String name) {
    return Unchecked.get(() -> session().createQueue(name));
  }

  @Override
  public TemporaryTopic createTemporaryTopic() {
    return Unchecked.get(session()::createTemporaryTopic);
  }

  @Override
  public TemporaryQueue createTemporaryQueue() {
    return Unchecked.get(session()::createTemporaryQueue);
  }

  @Override
  public JMSConsumer createConsumer(Destination destination) {
    return consumer(() -> session().createConsumer(destination));
  }

  @Override
  public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
    return consumer(() -> session().createConsumer(destination, selector));
  }

  @Override
  public JMSConsumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) {
    return consumer(() -> session().createConsumer(destination, selector, noLocal));
  }

  @Override
  public JMSConsumer createDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createDurableConsumer(
      Topic topic, String name, @Nullable String selector, boolean noLocal) {
    return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
    return consumer(() -> session().createSharedConsumer(topic, name, selector));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name));
  }

  @Override
  public JMSConsumer createSharedDurableConsumer(
      Topic topic, String name, @Nullable String selector) {
    return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue) {
    return Unchecked.get(() -> session().createBrowser(queue));
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
    return Unchecked.get(() -> session().createBrowser(queue, selector));
  }

  @Override
  public void unsubscribe(String name) {
    Unchecked.run(() -> session().unsubscribe(name));
  }
}
