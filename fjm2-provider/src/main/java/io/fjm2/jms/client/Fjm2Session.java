package io.fjm2.jms.client;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.ObjectPolicy;
import io.fjm2.jms.message.Receipt;
import io.fjm2.store.wire.Definition;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.TransactionRolledBackException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A session's life, acknowledgement and transactions. */
public final class Fjm2Session extends SessionFactories implements Receipt {
  private static final String NO_SESSION_LISTENER =
      "FJM2 does not offer a session's own listener, which serves ConnectionConsumer: set one on a consumer.";

  final Dispatcher dispatcher = new Dispatcher();
  final Completions completions;
  final StoredDeliveries stored = new StoredDeliveries();

  /** Null where messages are acknowledged as they are delivered. */
  final @Nullable Unacknowledged unacknowledged;

  /** Whether the running listener has called {@link #recover}. */
  boolean recoveredInListener;

  private final int mode;
  private final Set<Fjm2Consumer> consumers = new LinkedHashSet<>();
  private @Nullable Sender sender;
  private volatile boolean closed;

  /** Keeps a close on another thread from giving back what a commit is about to acknowledge. */
  private final Object settlement = new Object();

  private boolean settling;

  Fjm2Session(Fjm2Connection connection, Domain domain, int mode) {
    super(connection, domain);
    this.mode = mode;
    completions = new Completions(connection.settings.sendTimeout());
    unacknowledged =
        mode == CLIENT_ACKNOWLEDGE || mode == SESSION_TRANSACTED
            ? new Unacknowledged(connection.settings.maxUnacknowledged(), connection.bus.counters())
            : null;
  }

  public Sender sender() {
    if (sender == null) {
      sender = new Sender(this, connection, mode == SESSION_TRANSACTED);
    }
    return sender;
  }

  @Override
  public Fjm2Producer createProducer(@Nullable Destination destination) throws JMSException {
    checkOpen();
    return new Fjm2Producer(this, destination);
  }

  @Override
  public Fjm2Consumer createConsumer(
      Destination destination, @Nullable String selector, boolean noLocal) throws JMSException {
    checkOpen();
    Fjm2Destination source = Fjm2Destination.of(destination);
    return newConsumer(
        source, selector, noLocal, source.needsStore() ? defineQueue(source, selector) : null);
  }

  @Override
  Fjm2Consumer newConsumer(
      Fjm2Destination destination,
      @Nullable String selector,
      boolean noLocal,
      @Nullable Definition inStore)
      throws JMSException {
    Fjm2Consumer consumer = new Fjm2Consumer(this, destination, selector, noLocal, inStore);
    synchronized (consumers) {
      if (!closed) {
        consumers.add(consumer);
        return consumer;
      }
    }
    consumer.stopDelivery();
    throw connection.closedError("session");
  }

  void forget(Fjm2Consumer consumer) {
    synchronized (consumers) {
      consumers.remove(consumer);
    }
  }

  @Override
  public QueueBrowser createBrowser(Queue queue, @Nullable String selector) throws JMSException {
    checkOpenFor(Domain.QUEUES);
    return new Fjm2QueueBrowser(this, queue, selector);
  }

  @Override
  public boolean getTransacted() throws JMSException {
    return getAcknowledgeMode() == SESSION_TRANSACTED;
  }

  @Override
  public int getAcknowledgeMode() throws JMSException {
    checkOpen();
    return mode;
  }

  @Override
  public ObjectPolicy objectPolicy() {
    return connection.settings.objectPolicy();
  }

  @Override
  public void acknowledge() throws JMSException {
    checkOpen();
    if (unacknowledged != null && mode == CLIENT_ACKNOWLEDGE) {
      unacknowledged.acknowledge();
      try {
        stored.acknowledge();
      } catch (BusException e) {
        throw Errors.from(e);
      }
      checkOpen(); // a close on another thread may have given them back first
    }
  }

  @Override
  public void recover() throws JMSException {
    if (getTransacted()) {
      throw Errors.illegalState("The session is transacted: call rollback instead of recover.");
    }
    if (unacknowledged != null) {
      stored.giveBack();
      unacknowledged.redeliver();
    } else if (dispatcher.isCurrentThread()) {
      recoveredInListener = true;
    }
  }

  @Override
  public void commit() throws JMSException {
    Unacknowledged received = beginSettling("commit");
    CompletableFuture<Void> confirmation;
    boolean isStored = false;
    try {
      isStored = sender().commitStored();
      confirmation = sender().commitLive();
      received.acknowledge();
    } catch (BusException | JMSException e) {
      throw isStored ? halfCommitted(received, e) : notCommitted(received, e);
    } finally {
      sender().rollback();
      endSettling();
    }
    try {
      if (confirmation != null) {
        Publisher.await(confirmation);
      }
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }

  /** Should the store take a commit that is in doubt after all, it ignores what is given back. */
  private JMSException notCommitted(Unacknowledged received, Exception cause) {
    stored.giveBack();
    received.giveBack();
    String code =
        cause instanceof BusException failure
            ? failure.reason().name()
            : ((JMSException) cause).getErrorCode();
    return BusException.Reason.IN_DOUBT.name().equals(code)
        ? Errors.causedBy(
            new JMSException(
                cause.getMessage()
                    + " Either way, subscribers that the store does not feed will miss its messages.",
                code),
            cause)
        : Errors.causedBy(
            new TransactionRolledBackException(
                "The transaction was rolled back. " + cause.getMessage(), code),
            cause);
  }

  private static JMSException halfCommitted(Unacknowledged received, Exception cause) {
    received.acknowledge();
    return Errors.causedBy(
        new JMSException(
            "The store has committed the transaction, but subscribers that it does not feed will miss it. "
                + cause.getMessage(),
            "COMMITTED"),
        cause);
  }

  @Override
  public void rollback() throws JMSException {
    Unacknowledged received = beginSettling("roll back");
    try {
      sender().rollback();
      stored.giveBack();
      received.redeliver();
    } finally {
      endSettling();
    }
  }

  private Unacknowledged beginSettling(String action) throws JMSException {
    if (!getTransacted()) {
      throw Errors.illegalState(
          "Only a transacted session can " + action + ": create one with SESSION_TRANSACTED.");
    }
    completions.refuseInCallback("commit or roll back its session");
    completions.awaitAll();
    synchronized (settlement) {
      checkOpen();
      settling = true;
    }
    return Objects.requireNonNull(unacknowledged);
  }

  private void endSettling() {
    synchronized (settlement) {
      settling = false;
      giveBackIfClosed();
    }
  }

  private void giveBackIfClosed() {
    synchronized (settlement) {
      if (closed && !settling) {
        stored.giveBack();
        Objects.requireNonNull(unacknowledged).giveBack();
      }
    }
  }

  /**
   * JMS 6.1.8 allows both outcomes. Its test suite expects the refusal; older programs, success.
   */
  void refuseInListener(String action) throws JMSException {
    if (dispatcher.isCurrentThread() && !connection.settings.closeInListener()) {
      throw Errors.illegalState(
          "A MessageListener may not "
              + action
              + ": do that on another thread, or add closeInListener=true to the URL.");
    }
  }

  /** Ends delivery and pending receives, which a running listener may be waiting in. */
  void beginClose() {
    dispatcher.close();
    List<Fjm2Consumer> open;
    synchronized (consumers) {
      open = List.copyOf(consumers);
    }
    open.forEach(Fjm2Consumer::stopDelivery);
  }

  @Override
  public void close() throws JMSException {
    if (closed) {
      return;
    }
    completions.refuseInCallback("close its session");
    refuseInListener("close its session");
    beginClose();
    dispatcher.awaitIdle();
    completions.awaitAll();
    end();
    stored.sync();
  }

  /**
   * Closes without waiting. An open transaction's sends were never handed over, so they just lapse.
   */
  void end() {
    closed = true;
    beginClose();
    completions.close();
    if (unacknowledged != null) {
      giveBackIfClosed();
    } else if (dispatcher.isCurrentThread()) {
      stored.acknowledgeSoon(); // a listener is closing the connection, and could not do so later
    }
    connection.forget(this);
  }

  @Override
  void checkOpen() throws JMSException {
    if (closed) {
      throw connection.closedError("session");
    }
  }

  @Override
  public @Nullable MessageListener getMessageListener() throws JMSException {
    checkOpen();
    return null;
  }

  @Override
  public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
    checkOpen();
    if (listener != null) {
      throw new JMSException(NO_SESSION_LISTENER);
    }
  }

  @Override
  public void run() {
    throw new UnsupportedOperationException(NO_SESSION_LISTENER);
  }
}
