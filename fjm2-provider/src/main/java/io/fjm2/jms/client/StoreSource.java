package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.store.client.Feed;
import io.fjm2.store.client.Link;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.QueueName;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's messages from the store. As for a temporary queue, its subscription only gets bells.
 */
final class StoreSource extends Source {
  private static final QueueName DEAD_LETTERS = QueueName.ofQueue("DLQ");

  private final Feed feed;
  private final Link link;
  private final boolean lazy;
  private final boolean takesDeadLetters;

  private StoreSource(Subscription bells, Link link, Definition definition, boolean lazy)
      throws BusException {
    super(bells);
    this.link = link;
    this.lazy = lazy;
    takesDeadLetters = definition.name().equals(DEAD_LETTERS);
    feed = Feed.open(link, definition, () -> bells.requeue(BELL));
  }

  static StoreSource open(Fjm2Session session, Definition definition) throws JMSException {
    Link link = session.connection.link();
    boolean lazy = session.getAcknowledgeMode() == Session.DUPS_OK_ACKNOWLEDGE;
    try {
      Subscription bells = link.newBell(session.dispatcher.inbox);
      try {
        StoreSource source = new StoreSource(bells, link, definition, lazy);
        session.stored.add(link, source.feed);
        return source;
      } catch (BusException e) {
        bells.close();
        throw e;
      }
    } catch (BusException e) {
      throw Errors.from(e);
    }
  }

  @Override
  @Nullable Envelope claim(Envelope bell) {
    return feed.take();
  }

  @Override
  boolean catchUp() {
    feed.catchUp();
    return true;
  }

  @Override
  void keep(Envelope message, Unacknowledged unacknowledged) {
    // The feed has its key, and the store has the message.
  }

  @Override
  void onConsumed() {
    feed.acknowledgeSoon(lazy);
  }

  @Override
  void giveBack(Envelope message, boolean counted) {
    feed.giveBack(counted);
  }

  /** A dead letter has nowhere else to go, so it stays in its queue. */
  @Override
  boolean setAside(Fjm2Session session, Envelope message) {
    if (takesDeadLetters) {
      return false;
    }
    try {
      Fjm2Destination queue = Fjm2Destination.queue(DEAD_LETTERS.name());
      Fjm2Message letter = DeadLetters.write(session, message, "the queue " + queue);
      feed.replaceLast(queue.address(), session.sender().encodeAside(letter));
      return true;
    } catch (JMSException e) {
      throw new AssertionError("a received message has a valid mode and priority", e);
    }
  }

  @Override
  void close() {
    feed.close();
    super.close();
  }

  @Override
  void awaitClosed() {
    link.sync();
  }
}
