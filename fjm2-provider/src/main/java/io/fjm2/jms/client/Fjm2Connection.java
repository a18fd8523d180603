package io.fjm2.jms.client;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.DUPS_OK_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.fjm2.api.LogText;
import io.fjm2.api.LossListener;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.jms.Errors;
import io.fjm2.store.client.Link;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicSession;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A hold on the JVM's node for a domain, with its sessions and temporary destinations. Its lock is
 * never held while waiting for a listener, since listeners use the connection too.
 */
public final class Fjm2Connection implements TopicConnection, QueueConnection {
  private static final Logger LOG = LoggerFactory.getLogger(Fjm2Connection.class);

  final Bus bus;
  final Settings settings;
  final Temporaries temporaries;

  /**
   * Marks this connection's messages for noLocal, without their keeping it from being collected.
   */
  final Object identity = new Object();

  private final Domain domain;
  private final Object linking = new Object();
  private final Consumer<Fjm2Connection> onClosed;
  private final Set<Fjm2Session> sessions = new LinkedHashSet<>();
  private final CompletableFuture<Void> closure = new CompletableFuture<>();
  private final AtomicReference<@Nullable JMSException> fault = new AtomicReference<>();
  private volatile @Nullable ExceptionListener exceptionListener;
  private volatile @Nullable String clientId;
  private volatile @Nullable Link link;
  private volatile boolean used;
  private volatile boolean closed;
  private boolean started;
  private boolean closing;

  private Fjm2Connection(
      Bus bus, Settings settings, Domain domain, Consumer<Fjm2Connection> onClosed) {
    this.bus = bus;
    this.settings = settings;
    this.domain = domain;
    this.onClosed = onClosed;
    temporaries = new Temporaries(bus);
  }

  public static Fjm2Connection open(
      Settings settings, Domain domain, Consumer<Fjm2Connection> onClosed) throws JMSException {
    Bus bus;
    try {
      bus = Bus.open(settings.url());
    } catch (BusException e) {
      throw Errors.from(e);
    }
    Fjm2Connection connection = new Fjm2Connection(bus, settings, domain, onClosed);
    bus.setFaultListener(cause -> connection.fail(Errors.from(cause)));
    try {
      if (!settings.clientId().isEmpty()) {
        connection.setClientID(settings.clientId());
      }
    } catch (JMSException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  public void setLossListener(@Nullable LossListener listener) {
    bus.setLossListener(listener);
  }

  @Override
  public Fjm2Session createSession() throws JMSException {
    return createSession(AUTO_ACKNOWLEDGE);
  }

  @Override
  public Fjm2Session createSession(int mode) throws JMSException {
    return createSession(mode == SESSION_TRANSACTED, mode);
  }

  @Override
  public Fjm2Session createSession(boolean transacted, int mode) throws JMSException {
    return newSession(Domain.ANY, transacted, mode);
  }

  @Override
  public TopicSession createTopicSession(boolean transacted, int mode) throws JMSException {
    return newSession(Domain.TOPICS, transacted, mode);
  }

  @Override
  public QueueSession createQueueSession(boolean transacted, int mode) throws JMSException {
    return newSession(Domain.QUEUES, transacted, mode);
  }

  private synchronized Fjm2Session newSession(Domain kind, boolean transacted, int mode)
      throws JMSException {
    use();
    Fjm2Session session =
        new Fjm2Session(this, kind, transacted ? SESSION_TRANSACTED : checkAcknowledgeMode(mode));
    sessions.add(session);
    if (closing) {
      session.beginClose();
    }
    session.dispatcher.setStarted(started);
    return session;
  }

  /** Programs often pass 0 with {@code transacted} false, and other providers take it for AUTO. */
  public static int checkAcknowledgeMode(int mode) throws JMSException {
    if (mode < SESSION_TRANSACTED || mode > DUPS_OK_ACKNOWLEDGE) {
      throw new JMSException(
          mode + " is not a session mode: use a constant of Session, such as AUTO_ACKNOWLEDGE.");
    }
    return mode == SESSION_TRANSACTED ? AUTO_ACKNOWLEDGE : mode;
  }

  /** Returns the link to the store, which is made when first needed. */
  Link link() throws JMSException {
    Link known = link;
    if (known != null) {
      return known;
    }
    synchronized (linking) {
      checkOpen();
      try {
        if (link == null) {
          link =
              Link.open(bus, settings.url(), clientIdOrEmpty(), cause -> fail(Errors.from(cause)));
        }
        return link;
      } catch (BusException e) {
        throw Errors.from(e);
      }
    }
  }

  String clientIdOrEmpty() {
    return Objects.requireNonNullElse(clientId, "");
  }

  synchronized void forget(Fjm2Session session) {
    sessions.remove(session);
  }

  @Override
  public @Nullable String getClientID() throws JMSException {
    checkOpen();
    return clientId;
  }

  @Override
  public synchronized void setClientID(@Nullable String id) throws JMSException {
    checkOpen();
    if (clientId != null || used) {
      throw Errors.illegalState(
          "The client id can be set only once, before the connection is used, and not if the URL has one.");
    }
    if (id == null || id.isBlank()) {
      throw new InvalidClientIDException("The client id is empty: give a name.");
    }
    String shown = "The client id '" + LogText.printable(id) + "'";
    try {
      // Closing the bus ends the claim.
      bus.claim(
          "client id " + id,
          () ->
              fail(
                  new InvalidClientIDException(
                      shown
                          + " was taken first by a node that was out of reach: give each connection its own.")));
    } catch (BusException e) {
      throw Errors.from(e);
    } catch (IllegalArgumentException e) {
      throw Errors.causedBy(new InvalidClientIDException(e.getMessage()), e);
    }
    clientId = id;
  }

  @Override
  public ConnectionMetaData getMetaData() throws JMSException {
    checkOpen();
    return ProviderMetaData.INSTANCE;
  }

  @Override
  public @Nullable ExceptionListener getExceptionListener() throws JMSException {
    checkOpen();
    return exceptionListener;
  }

  @Override
  public void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
    checkOpen();
    exceptionListener = listener;
  }

  @Override
  public synchronized void start() throws JMSException {
    use();
    setStarted(true);
  }

  @Override
  public void stop() throws JMSException {
    use();
    for (Fjm2Session session : sessions()) {
      session.refuseInListener("stop its connection");
    }
    // Listeners stop first: a running one may await a reply on another session (JMS 6.1.5).
    sessions().forEach(session -> session.dispatcher.pauseListeners());
    awaitListeners();
    setStarted(false);
    awaitListeners();
  }

  private void awaitListeners() {
    sessions().forEach(session -> session.dispatcher.awaitIdle());
  }

  private synchronized List<Fjm2Session> sessions() {
    return List.copyOf(sessions);
  }

  private synchronized void setStarted(boolean value) {
    started = value;
    sessions.forEach(session -> session.dispatcher.setStarted(value));
  }

  @Override
  public void close() throws JMSException {
    boolean first;
    boolean inListener = false;
    synchronized (this) {
      for (Fjm2Session session : sessions) {
        session.completions.refuseInCallback("close its connection");
        session.refuseInListener("close its connection");
        inListener |= session.dispatcher.isCurrentThread();
      }
      first = !closing;
      closing = true;
    }
    if (first) {
      shutDown();
    } else if (!inListener) {
      // The first closer may be waiting for a listener, so a listener must not wait for it.
      closure.join();
    }
  }

  private void shutDown() throws JMSException {
    try {
      // Running listeners keep the use of every session until the last has returned (JMS 6.1.8).
      sessions().forEach(Fjm2Session::beginClose);
      awaitListeners();
      sessions().forEach(session -> session.completions.awaitAll());
      closed = true;
      sessions().forEach(Fjm2Session::end);
      temporaries.close();
      try {
        closeLink();
      } finally {
        bus.close();
      }
    } catch (BusException e) {
      throw Errors.from(e);
    } finally {
      onClosed.accept(this);
      closure.complete(null);
    }
  }

  private void closeLink() throws BusException {
    synchronized (linking) {
      if (link != null) {
        link.close();
      }
    }
  }

  /** Reports a fatal fault once, and closes. It has a thread of its own, as both may take long. */
  private void fail(JMSException cause) {
    if (closed || !fault.compareAndSet(null, cause)) {
      return;
    }
    LOG.error("The connection to {} has failed: {}", settings.url(), cause.getMessage());
    new Thread(() -> reportAndClose(cause), "fjm2-fault").start();
  }

  private void reportAndClose(JMSException cause) {
    try (this) {
      ExceptionListener listener = exceptionListener;
      if (listener != null) {
        listener.onException(cause);
      }
    } catch (JMSException | RuntimeException e) {
      LOG.warn("The ExceptionListener, or the close after it, failed", e);
    }
  }

  private void use() throws JMSException {
    checkOpen();
    used = true;
  }

  private void checkOpen() throws JMSException {
    if (closed) {
      throw closedError("connection");
    }
  }

  /** Lets a receive that a close has ended tell a fault from an orderly end. */
  void checkNotFailed() throws JMSException {
    if (fault.get() != null) {
      throw closedError("connection");
    }
  }

  JMSException closedError(String what) {
    JMSException cause = fault.get();
    return cause == null
        ? Errors.illegalState("The " + what + " is closed: create a new one.")
        : Errors.causedBy(
            Errors.illegalState("The connection has failed: " + cause.getMessage()), cause);
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Destination destination, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers(domain);
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Topic topic, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
    throw noConnectionConsumers(Domain.TOPICS);
  }

  @Override
  public ConnectionConsumer createConnectionConsumer(
      Queue queue, String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
    throw noConnectionConsumers(Domain.QUEUES);
  }

  @Override
  public ConnectionConsumer createSharedConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers(Domain.TOPICS);
  }

  @Override
  public ConnectionConsumer createDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers(Domain.TOPICS);
  }

  @Override
  public ConnectionConsumer createSharedDurableConnectionConsumer(
      Topic topic, String name, String selector, ServerSessionPool pool, int maxMessages)
      throws JMSException {
    throw noConnectionConsumers(Domain.TOPICS);
  }

  private JMSException noConnectionConsumers(Domain needed) throws JMSException {
    checkOpen();
    String text = "FJM2 does not offer ConnectionConsumer: use a MessageListener on a session.";
    return domain == Domain.ANY || domain == needed
        ? new JMSException(text)
        : Errors.illegalState(text);
  }
}
