package io.fjm2;

import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.LossListener;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.jms.Errors;
import io.fjm2.jms.client.Domain;
import io.fjm2.jms.client.Fjm2Connection;
import io.fjm2.jms.client.Settings;
import io.fjm2.jms.context.Fjm2Context;
import io.fjm2.store.EmbeddedStore;
import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import java.io.IOException;
import java.io.Serializable;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes connections to one FJM2 domain. All connections of a JVM to a domain share one node, so a
 * connection is cheap and needs no pool. Thread-safe.
 *
 * <p>The URL is checked when the first connection is made: a bad one gives a {@link JMSException}.
 */
public final class Fjm2ConnectionFactory
    implements TopicConnectionFactory,
        QueueConnectionFactory,
        Serializable,
        Referenceable,
        AutoCloseable {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Fjm2ConnectionFactory.class);

  private final transient Set<Fjm2Connection> connections = ConcurrentHashMap.newKeySet();
  private final transient AtomicBoolean toldOfCredentials = new AtomicBoolean();
  private final transient EmbeddedStore store = new EmbeddedStore();
  private String url;
  private transient @Nullable Settings settings;
  private transient volatile @Nullable LossListener lossListener;

  /** Uses {@code fjm2://localhost}, which reaches this host only. */
  public Fjm2ConnectionFactory() {
    this(Fjm2Url.DEFAULT);
  }

  public Fjm2ConnectionFactory(String url) {
    this.url = Objects.requireNonNull(url, "url");
  }

  public synchronized String getUrl() {
    return url;
  }

  /** Sets the URL of later connections. */
  public synchronized void setUrl(String url) {
    this.url = Objects.requireNonNull(url, "url");
    settings = null;
  }

  public @Nullable LossListener getLossListener() {
    return lossListener;
  }

  /** Sets who hears of messages that this factory's consumers, present and future, have lost. */
  public void setLossListener(@Nullable LossListener listener) {
    lossListener = listener;
    connections.forEach(connection -> connection.setLossListener(listener));
  }

  /**
   * Returns the live counters of this JVM's node in the domain. A node ends shortly after its last
   * connection, and the next one counts from zero: so call this while a connection is open.
   */
  public Counters counters() throws JMSException {
    return askNode(Bus::counters);
  }

  /** Returns how the node reaches the network: {@code nio}, {@code epoll} or {@code vm}. */
  public String transport() throws JMSException {
    return askNode(Bus::transport);
  }

  private <T> T askNode(Function<Bus, T> question) throws JMSException {
    try {
      Bus bus = Bus.open(settings().url());
      T answer = question.apply(bus);
      bus.close();
      return answer;
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }

  private synchronized Settings settings() throws JMSException {
    if (settings == null) {
      settings = Settings.parse(url);
    }
    return settings;
  }

  private Fjm2Connection connect(Domain domain, @Nullable String user, @Nullable String password)
      throws JMSException {
    boolean credentials =
        Stream.of(user, password).anyMatch(text -> text != null && !text.isEmpty());
    if (credentials && !toldOfCredentials.getAndSet(true)) {
      LOG.warn("The user name and password are ignored: FJM2 has no broker to check them.");
    }
    Settings current = settings();
    try {
      store.use(current.url());
    } catch (IOException e) {
      throw Errors.causedBy(new JMSException(e.getMessage(), "STORE"), e);
    }
    Fjm2Connection connection = Fjm2Connection.open(current, domain, connections::remove);
    connections.add(connection);
    connection.setLossListener(lossListener);
    return connection;
  }

  @Override
  public Connection createConnection() throws JMSException {
    return createConnection(null, null);
  }

  @Override
  public Connection createConnection(@Nullable String user, @Nullable String password)
      throws JMSException {
    return connect(Domain.ANY, user, password);
  }

  @Override
  public TopicConnection createTopicConnection() throws JMSException {
    return createTopicConnection(null, null);
  }

  @Override
  public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password)
      throws JMSException {
    return connect(Domain.TOPICS, user, password);
  }

  @Override
  public QueueConnection createQueueConnection() throws JMSException {
    return createQueueConnection(null, null);
  }

  @Override
  public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password)
      throws JMSException {
    return connect(Domain.QUEUES, user, password);
  }

  @Override
  public JMSContext createContext() {
    return createContext(JMSContext.AUTO_ACKNOWLEDGE);
  }

  @Override
  public JMSContext createContext(int sessionMode) {
    return createContext(null, null, sessionMode);
  }

  @Override
  public JMSContext createContext(@Nullable String user, @Nullable String password) {
    return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
  }

  @Override
  public JMSContext createContext(
      @Nullable String user, @Nullable String password, int sessionMode) {
    return Fjm2Context.open(() -> connect(Domain.ANY, user, password), sessionMode);
  }

  /**
   * Closes this factory's connections and its embedded store, and ends at once any node that is
   * left without one: after that no thread or socket remains. The factory can still make new
   * connections.
   */
  @Override
  public void close() throws JMSException {
    JMSException failure = null;
    for (Fjm2Connection connection : connections) {
      try {
        connection.close();
      } catch (JMSException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (connections.isEmpty()) { // one refuses to be closed by its own listener
      store.release();
    }
    Bus.closeIdleNodes();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public Reference getReference() {
    return new Reference(
        getClass().getName(),
        new StringRefAddr("url", getUrl()),
        "io.fjm2.jndi.Fjm2ObjectFactory",
        null);
  }

  /** Gives a deserialized factory its transient fields. */
  private Object readResolve() {
    return new Fjm2ConnectionFactory(getUrl());
  }

  @Override
  public String toString() {
    return "Fjm2ConnectionFactory[" + getUrl() + "]";
  }
}
