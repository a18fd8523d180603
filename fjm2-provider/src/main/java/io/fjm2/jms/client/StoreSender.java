package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.destination.Fjm2Queue;
import io.fjm2.store.client.Link;
import io.fjm2.store.client.Request;
import io.fjm2.store.client.WantedTopics;
import io.fjm2.store.wire.Protocol;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends a session's messages in a durable domain: to the store, to the LAN, or to both. */
final class StoreSender {
  private static final int MAX_KEPT_BYTES = 1 << 20;

  private final Fjm2Connection connection;
  private final Publisher publisher;
  private final Origin origin;
  private final WantedTopics wanted;
  private ByteWriter scratch = new ByteWriter();

  StoreSender(Fjm2Connection connection, Publisher publisher) {
    this.connection = connection;
    this.publisher = publisher;
    origin = connection.bus.origin();
    wanted = new WantedTopics(connection.bus);
  }

  /**
   * Says whether the store must get a message. It gets every PERSISTENT one of a lasting topic,
   * since a publisher cannot be sure of knowing all its subscriptions.
   */
  boolean isStored(Fjm2Destination destination, boolean persistent) throws BusException {
    if (destination instanceof Fjm2Queue) {
      return !destination.isTemporary();
    }
    return isAlwaysStored(destination, persistent) || wanted.includes(destination.address());
  }

  /** Waits for the confirmation of a PERSISTENT message. */
  void await(Fjm2Destination destination, CompletableFuture<Void> confirmation)
      throws JMSException, BusException {
    if (isAlwaysStored(destination, true)) {
      connection.link().await(confirmation);
    } else {
      Publisher.await(confirmation);
    }
  }

  private static boolean isAlwaysStored(Fjm2Destination destination, boolean persistent) {
    return destination.needsStore() || (persistent && !destination.isTemporary());
  }

  /** Sends a message that {@link #isStored}; returns its confirmation if one is wanted. */
  @Nullable CompletableFuture<Void> send(
      Fjm2Destination destination, Outgoing message, boolean confirmed)
      throws JMSException, BusException {
    publisher.checkSize("message", message.size());
    Link link = connection.link();
    String address = destination.address();
    if (!confirmed && !isAlwaysStored(destination, message.style.persistent())) {
      boolean room = link.awaitRoomUnlessAway();
      publisher.send(address, message);
      if (room) {
        link.post(request(address, message), Link.Stake.COPY);
      }
      return null;
    }
    long deadlineNs = link.deadlineNs();
    link.awaitRoom(deadlineNs);
    boolean live = !destination.needsStore();
    // The LAN comes first, since a slow consumer may refuse the send.
    if (!confirmed) {
      if (live) {
        publisher.send(address, message);
      }
      link.post(request(address, message), Link.Stake.PROMISED);
      return null;
    }
    if (!live) {
      return link.submit(request(address, message), deadlineNs);
    }
    CompletableFuture<Void> heard = publisher.sendConfirmed(address, message);
    CompletableFuture<Void> kept = link.submit(request(address, message), link.deadlineNs());
    return heard.isDone() && !heard.isCompletedExceptionally()
        ? kept
        : CompletableFuture.allOf(heard, kept);
  }

  /** Has the store do its part of a transaction, if it has one; returns whether it had. */
  boolean commit(StoredDeliveries consumed, List<Transaction.Sent> sent)
      throws JMSException, BusException {
    Request request = Request.commit(scratch(), Protocol.ATOMIC, "the commit");
    boolean any = consumed.acknowledgeIn(request);
    for (Transaction.Sent each : sent) {
      if (isStored(each.destination(), each.message().style.persistent())) {
        request.add(origin, each.destination().address(), each.message());
        any = true;
      }
    }
    if (!any) {
      return false;
    }
    Link link = connection.link();
    long deadlineNs = link.deadlineNs();
    link.awaitRoom(deadlineNs);
    CompletableFuture<Void> outcome = link.submit(request, deadlineNs);
    try {
      link.await(outcome);
    } catch (BusException e) {
      // An interrupt must not part the store's half from the LAN's. The deadline bounds the wait.
      outcome.exceptionally(failure -> null).join();
      link.await(outcome);
    }
    consumed.onSettled();
    return true;
  }

  private Request request(String address, Outgoing message) {
    return Request.commit(scratch(), 0, "a message").add(origin, address, message);
  }

  private ByteWriter scratch() {
    if (scratch.array().length > MAX_KEPT_BYTES) {
      scratch = new ByteWriter();
    }
    return scratch;
  }
}
