package io.fjm2.race.jms;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import io.fjm2.race.Setting;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.concurrent.atomic.AtomicLong;

/** A session with one producer, which makes a new message for each send. */
final class JmsSender implements Client.Sender, CompletionListener {
  /** The property that selectors test. Its values are from 0 to {@link #KEYS}, exclusive. */
  static final String KEY = "lot";

  static final int KEYS = 1024;

  private final JmsClient client;
  private final Session session;
  private final MessageProducer producer;
  private final Destination[] destinations;
  private final Shape shape;
  private final boolean keyed;
  private final boolean async;
  private final int transactionSize;
  private final AtomicLong completed = new AtomicLong();
  private long sent;

  JmsSender(
      JmsClient client,
      Session session,
      Case race,
      Destination[] destinations,
      int priority,
      long timeToLiveMs)
      throws JMSException {
    this.client = client;
    shape = race.choice(Setting.SHAPE, Shape.class);
    keyed = race.has(Setting.SELECTORS);
    async = race.text(Setting.DELIVERY).equals("async");
    transactionSize = race.number(Setting.TRANSACTION);
    this.session = session;
    this.destinations = destinations;
    producer = session.createProducer(destinations.length == 1 ? destinations[0] : null);
    producer.setDeliveryMode(
        race.has(Setting.DELIVERY) ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    producer.setPriority(priority);
    producer.setTimeToLive(timeToLiveMs);
  }

  @Override
  public void send(byte[] body) throws JMSException {
    Message message = shape.wrap(session, body);
    if (keyed) {
      message.setIntProperty(KEY, (int) (sent % KEYS));
    }
    if (async) {
      client.sendAsync(producer, message, this);
    } else if (destinations.length > 1) {
      producer.send(destinations[(int) (sent % destinations.length)], message);
    } else {
      producer.send(message);
    }
    sent++;
    if (transactionSize > 0 && sent % transactionSize == 0) {
      session.commit();
    }
  }

  @Override
  public void finish() throws JMSException, InterruptedException {
    if (transactionSize > 0) {
      session.commit();
    }
    while (async && completed.get() < sent) {
      Thread.sleep(10);
    }
  }

  @Override
  public void onCompletion(Message message) {
    completed.incrementAndGet();
  }

  @Override
  public void onException(Message message, Exception exception) {
    Faults.record(exception);
  }
}
