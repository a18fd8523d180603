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
  private final ConnectionFactory factory;
  private final Connection connection;
  private final Case race;
  private int senders;

  public JmsClient(ConnectionFactory factory, Case race) throws JMSException {
    this.factory = factory;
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

  /** Returns the destinations of one of the case's sessions. */
  private Destination[] destinations(Session session, Topic topic, int sessionNumber)
      throws JMSException {
    Destination[] destinations = new Destination[race.number(Setting.TOPICS)];
    for (int i = 0; i < destinations.length; i++) {
      int number = sessionNumber * destinations.length + i;
      String name = number == 0 ? name(topic) : name(topic) + "_" + number;
      destinations[i] =
          race.text(Setting.STORE).equals("queue")
              ? session.createQueue(name)
              : session.createTopic(name);
    }
    return destinations;
  }

  private boolean isDurable() {
    return race.text(Setting.STORE).equals("durable");
  }

  @Override
  public Sender sender(Topic topic, int priority, long timeToLiveMs) throws JMSException {
    if (race.text(Setting.API).equals("context")) {
      return Contexts.sender(factory, name(topic));
    }
    Session session =
        connection.createSession(race.has(Setting.TRANSACTION), Session.DUPS_OK_ACKNOWLEDGE);
    Destination[] destinations =
        destinations(session, topic, senders++ % race.number(Setting.SESSIONS));
    return new JmsSender(this, session, race, destinations, priority, timeToLiveMs);
  }

  @Override
  public void subscribe(Topic topic, Receiver receiver) throws JMSException {
    if (race.text(Setting.API).equals("context")) {
      Contexts.subscribe(factory, name(topic), race.has(Setting.CONSUMER), receiver);
      return;
    }
    // JMS lets only the delivery thread use a started session that has a listener.
    connection.stop();
    for (int i = 0; i < race.number(Setting.SESSIONS); i++) {
      Session session = newSession();
      MessageListener listener = listener(receiver);
      for (Destination destination : destinations(session, topic, i)) {
        MessageConsumer consumer =
            isDurable()
                ? session.createDurableSubscriber(session.createTopic(name(topic)), name(topic))
                : session.createConsumer(destination);
        if (race.has(Setting.CONSUMER)) {
          new Thread(() -> pull(consumer, listener), "race-receiver").start();
        } else {
          consumer.setMessageListener(listener);
        }
      }
    }
    addIdleConsumers(topic);
    connection.start();
  }

  @Override
  public AutoCloseable connectAgain() throws JMSException {
    Connection another = factory.createConnection();
    another.start();
    return another;
  }

  private MessageListener listener(Receiver receiver) {
    Shape shape = race.choice(Setting.SHAPE, Shape.class);
    byte[] scratch = new byte[Math.max(race.number(Setting.SIZE), URGENT_SIZE) + 1];
    boolean acknowledges = acknowledgeMode() == Session.CLIENT_ACKNOWLEDGE;
    return message -> {
      try {
        shape.unwrap(message, scratch, receiver);
        if (acknowledges) {
          message.acknowledge();
        }
      } catch (JMSException | RuntimeException e) {
        Faults.record(e);
      }
    };
  }

  private static void pull(MessageConsumer consumer, MessageListener listener) {
    try {
      for (Message message; (message = consumer.receive()) != null; ) {
        listener.onMessage(message);
      }
    } catch (JMSException e) {
      Faults.record(e);
    }
  }

  private int acknowledgeMode() {
    return switch (race.text(Setting.ACKNOWLEDGE)) {
      case "auto" -> Session.AUTO_ACKNOWLEDGE;
      case "client" -> Session.CLIENT_ACKNOWLEDGE;
      default -> Session.DUPS_OK_ACKNOWLEDGE;
    };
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
    return connection.createSession(false, acknowledgeMode());
  }

  protected static String name(Topic topic) {
    return "race." + topic;
  }
}
