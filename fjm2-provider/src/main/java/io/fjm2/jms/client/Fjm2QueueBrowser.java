package io.fjm2.jms.client;

import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Messages;
import io.fjm2.jms.selector.Selector;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import java.util.Collections;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** Shows what a temporary queue holds at the moment of each {@link #getEnumeration}. */
final class Fjm2QueueBrowser implements QueueBrowser {
  private final Fjm2Session session;
  private final Queue queue;
  private final QueueBacklog backlog;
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
    this.backlog = session.connection.temporaries.backlogOf(destination);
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
    return Collections.enumeration(
        backlog.browse(selector).stream()
            .map(message -> Messages.received(message, session))
            .toList());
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
