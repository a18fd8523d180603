package io.fjm2.jms.client;

import io.fjm2.api.LogText;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.Errors;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Fjm2TextMessage;
import io.fjm2.jms.message.Messages;
import jakarta.jms.CompletionListener;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns a session's messages into the bus's, and holds those of a transaction until its commit. */
public final class Sender {
  /** How long a temporary destination's owner has to make itself known to a new node. */
  private static final Duration DISCOVERY = Duration.ofSeconds(3);

  private static final long IDS_PER_RANGE = 1L << 32;
  private static final int MAX_KEPT_BYTES = 1 << 16;

  /** Keeps it young: under G1, storing a new body in an old object costs a memory fence. */
  private static final int SENDS_PER_OUTGOING = 256;

  private final Fjm2Session session;
  private final Bus bus;
  private final Origin origin;
  private final Publisher publisher;
  private final Settings settings;
  private final @Nullable Transaction transaction;

  /** Null in a domain without a store. */
  private final @Nullable StoreSender store;

  private final Style[] lastStyleOfKind = new Style[Messages.KINDS];
  private Outgoing outgoing;
  private ByteWriter scratch = new ByteWriter();
  private long nextId;
  private long idLimit;

  Sender(Fjm2Session session, Fjm2Connection connection, boolean transacted) {
    this.session = session;
    bus = connection.bus;
    origin = bus.origin();
    settings = connection.settings;
    publisher = bus.newPublisher(session.dispatcher.inbox);
    transaction =
        transacted ? new Transaction(settings.maxMessageSize(), settings.durable()) : null;
    store = settings.durable() ? new StoreSender(connection, publisher) : null;
    outgoing = new Outgoing();
    outgoing.localSender = connection.identity;
    Arrays.fill(lastStyleOfKind, Style.PLAIN);
  }

  /** Sends a message of any provider; asynchronously if there is a listener. */
  @SuppressWarnings("ReferenceEquality") // a foreign message has been copied
  public void send(
      Fjm2Destination destination,
      @Nullable Message message,
      Delivery delivery,
      @Nullable CompletionListener listener)
      throws JMSException {
    session.checkOpen();
    Fjm2Message ours = message instanceof Fjm2Message own ? own : Messages.copyOf(message);
    if (listener != null) {
      session.completions.awaitRoom();
    }
    boolean confirmed = delivery.persistent() && (listener != null || !settings.asyncSend());
    CompletableFuture<Void> confirmation;
    try {
      confirmation = submit(destination, ours, delivery, confirmed, transaction);
      if (confirmation != null && listener == null) {
        if (store == null) {
          Publisher.await(confirmation);
        } else {
          store.await(destination, confirmation);
        }
      }
    } catch (BusException e) {
      throw Errors.from(e);
    }
    Message given = Objects.requireNonNull(message);
    if (ours != given) {
      Messages.copyStamp(ours, given);
    }
    if (listener != null) {
      session.completions.add(confirmation, listener, given);
    }
  }

  /** Sends at once, whatever transaction is open, and without waiting for confirmation. */
  @SuppressWarnings("FutureReturnValueIgnored") // there is none
  void sendAside(Fjm2Destination destination, Fjm2Message message) throws JMSException {
    try {
      submit(destination, message, asideOf(message), false, null);
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }

  /** Returns a received message as a new one, which is valid until the session's next send. */
  Outgoing encodeAside(Fjm2Message message) throws JMSException {
    return prepare(message, asideOf(message));
  }

  private static Delivery asideOf(Fjm2Message message) throws JMSException {
    return Delivery.DEFAULT.with(message.getJMSDeliveryMode(), message.getJMSPriority(), 0);
  }

  private @Nullable CompletableFuture<Void> submit(
      Fjm2Destination destination,
      Fjm2Message message,
      Delivery delivery,
      boolean confirmed,
      @Nullable Transaction within)
      throws JMSException, BusException {
    destination.checkSendable();
    settings.checkUsable(destination);
    if (destination.isTemporary()) {
      checkExists(destination);
    }
    if (message instanceof Fjm2TextMessage text) {
      publisher.checkSize("message", text.unencodedLength()); // before it is copied
    }
    Outgoing out = prepare(message, delivery);
    try {
      CompletableFuture<Void> confirmation = null;
      if (within != null) {
        within.add(destination, out);
      } else if (store != null && store.isStored(destination, delivery.persistent())) {
        confirmation = store.send(destination, out, confirmed);
      } else if (confirmed) {
        confirmation = publisher.sendConfirmed(destination.address(), out);
      } else {
        publisher.send(destination.address(), out);
      }
      message.stamp(origin, out, destination);
      return confirmation;
    } finally {
      if (out.size() > MAX_KEPT_BYTES) {
        renewOutgoing();
        scratch = new ByteWriter();
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // only spares a store
  private Outgoing prepare(Fjm2Message message, Delivery delivery) {
    if (nextId == idLimit) {
      nextId = bus.newIdRange();
      idLimit = nextId + IDS_PER_RANGE;
    }
    if (nextId % SENDS_PER_OUTGOING == 0) {
      renewOutgoing();
    }
    Outgoing out = outgoing;
    message.encode(out, scratch);
    int kind = message.kind();
    Style style = lastStyleOfKind[kind];
    if (style.kind() != kind || !delivery.describes(style)) {
      style = delivery.style(kind);
      lastStyleOfKind[kind] = style;
    }
    if (out.style != style) {
      out.style = style;
    }
    out.id = nextId++;
    out.timestamp = System.currentTimeMillis();
    return out;
  }

  private void renewOutgoing() {
    Outgoing fresh = new Outgoing();
    fresh.localSender = outgoing.localSender;
    outgoing = fresh;
  }

  private void checkExists(Fjm2Destination temporary) throws JMSException, BusException {
    Duration patience = Temporaries.isOf(origin, temporary) ? Duration.ZERO : DISCOVERY;
    if (!bus.awaitSubscriber(temporary.address(), patience)) {
      throw new InvalidDestinationException(
          "The temporary destination "
              + LogText.printable(temporary.address())
              + " is gone: it was deleted, or its connection is closed or out of reach.");
    }
  }

  /** Commits what the transaction sends to the store and has consumed from it, if anything. */
  boolean commitStored() throws JMSException, BusException {
    return store != null && store.commit(session.stored, Objects.requireNonNull(transaction).sent);
  }

  /**
   * Hands the transaction's other messages to the bus, or none of them; null if there were none.
   */
  @Nullable CompletableFuture<Void> commitLive() throws BusException {
    List<String> topics = new ArrayList<>();
    List<Outgoing> messages = new ArrayList<>();
    for (Transaction.Sent each : Objects.requireNonNull(transaction).sent) {
      if (!each.destination().needsStore()) {
        topics.add(each.destination().address());
        messages.add(each.message());
      }
    }
    return messages.isEmpty() ? null : publisher.commit(topics, messages);
  }

  void rollback() {
    Objects.requireNonNull(transaction).clear();
  }
}
