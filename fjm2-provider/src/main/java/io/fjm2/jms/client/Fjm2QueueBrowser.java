package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Messages;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.client.Browse;
import io.fjm2.store.wire.Definition;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Collections;
import java.util.Enumeration;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows what a queue holds: a temporary one as it is now, one in the store a piece at a time. */
final class Fjm2QueueBrowser implements QueueBrowser {
  private final Fjm2Session session;
  private final Queue queue;
  private final @Nullable QueueBacklog backlog;
  private final @Nullable Definition stored;
  private final @Nullable String selectorText;
  private final @Nullable Selector selector;
  private volatile boolean closed;

  Fjm2QueueBrowser(Fjm2Session session, Queue queue, @Nullable String selectorText)
      throws JMSException {
    Fjm2Destination destination = Fjm2Destination.of(queue);
    destination.checkReceivable();
    this.session = session;
    this.queue = queue;
    this.selector = Selector.parse(selectorText, null);
    this.selectorText = selector == null ? null : selectorText;
    this.stored = destination.needsStore() ? session.defineQueue(destination, selectorText) : null;
    this.backlog = stored == null ? session.connection.temporaries.backlogOf(destination) : null;
  }

  @Override
  public Queue getQueue() throws JMSException {
    checkOpen();
    return queue;
  }

  @Override
  public @Nullable String getMessageSelector() throws JMSException {
    checkOpen();
    return selectorText;
  }

  @Override
  public Enumeration<Fjm2Message> getEnumeration() throws JMSException {
    checkOpen();
    if (stored != null) {
      return enumerate(new Browse(session.connection.link(), stored));
    }
    return Collections.enumeration(
        Objects.requireNonNull(backlog).browse(selector).stream()
            .map(message -> Messages.received(message, session))
            .toList());
  }

  /** Fetches the first piece at once, since only here can a failure be a JMSException. */
  @SuppressWarnings("JdkObsolete") // JMS asks for one
  private Enumeration<Fjm2Message> enumerate(Browse browse) throws JMSException {
    try {
      browse.hasNext();
    } catch (BusException e) {
      throw Errors.from(e);
    }
    return new Enumeration<>() {
      @Override
      public boolean hasMoreElements() {
        try {
          return !closed && browse.hasNext();
        } catch (BusException e) {
          throw new IllegalStateException(e.getMessage(), e);
        }
      }

      @Override
      public Fjm2Message nextElement() {
        if (!hasMoreElements()) {
          throw new NoSuchElementException();
        }
        return Messages.received(browse.next(), session);
      }
    };
  }

  @Override
  public void close() {
    closed = true;
  }

  private void checkOpen() throws JMSException {
    session.checkOpen();
    if (closed) {
      throw session.connection.closedError("browser");
    }
  }
}
