package io.fjm2.race.jms;

import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import io.fjm2.race.Setting;
import io.fjm2.race.Topic;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;

/** Drives any provider through the JMS API alone, with a session for each sender and listener. */
public class JmsClient implements Client {
  private final Connection connection;
  private final Case race;

  public JmsClient(ConnectionFactory factory, Case race) throws JMSException {
    this.race = race;
    connection = factory.createConnection();
    if (isDurable()) {
      connection.setClientID("race-" + ProcessHandle.current().pid());
    }
    connection.setExceptionListener(Faults::record);
  }

  /** Sends without waiting for the confirmation. */
  protected void sendAsync(MessageProducer producer, Message message, CompletionListener listener)
      throws JMSException {
    producer.send(message, listener);
  }

  Destination destination(Session session, Topic topic) throws JMSException {
    return race.text(Setting.STORE).equals("queue")
        ? session.createQueue(name(topic))
        : session.createTopic(name(topic));
  }

  private boolean isDurable() {
    return race.text(Setting.STORE).equals("durable");
  }

  @Override
  public Sender sender(Topic topic, int priority, long timeToLiveMs) throws JMSException {
    return new JmsSender(this, connection, race, topic, priority, timeToLiveMs);
  }

  @Override
  public void subscribe(Topic topic, Receiver receiver) throws JMSException {
    Shape shape = race.choice(Setting.SHAPE, Shape.class);
    byte[] scratch = new byte[Math.max(race.number(Setting.SIZE), URGENT_SIZE) + 1];
    // JMS lets only the delivery thread use a started session that has a listener.
    connection.stop();
    Session session = newSession();
    MessageConsumer consumer =
        isDurable()
            ? session.createDurableSubscriber(session.createTopic(name(topic)), name(topic))
            : session.createConsumer(destination(session, topic));
    consumer.setMessageListener(
        message -> {
          try {
            shape.unwrap(message, scratch, receiver);
          } catch (JMSException | RuntimeException e) {
            Faults.record(e);
          }
        });
    addIdleConsumers(topic);
    connection.start();
  }

  private void addIdleConsumers(Topic topic) throws JMSException {
    if (!race.has(Setting.SELECTORS) && !race.has(Setting.IDLE_TOPICS)) {
      return;
    }
    MessageListener never = message -> Faults.record("an idle consumer got a message");
    Session session = newSession();
    for (int i = 0; i < race.number(Setting.SELECTORS); i++) {
      String selector =
          race.has(Setting.INDEXABLE)
              ? JmsSender.KEY + " + " + i + " < 0"
              : JmsSender.KEY + " = " + (JmsSender.KEYS + i);
      session.createConsumer(session.createTopic(name(topic)), selector).setMessageListener(never);
    }
    for (int i = 0; i < race.number(Setting.IDLE_TOPICS); i++) {
      session.createConsumer(session.createTopic("race.idle." + i)).setMessageListener(never);
    }
  }

  private Session newSession() throws JMSException {
    return connection.createSession(false, Session.DUPS_OK_ACKNOWLEDGE);
  }

  private static String name(Topic topic) {
    return "race." + topic;
  }
}
