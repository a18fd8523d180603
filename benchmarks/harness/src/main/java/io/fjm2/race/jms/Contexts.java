package io.fjm2.race.jms;

import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Topic;

/** The simplified API as people write it: a producer for each send, and bodies as arrays. */
final class Contexts {
  private Contexts() {}

  static Client.Sender sender(ConnectionFactory factory, String name) {
    JMSContext context = open(factory);
    Topic topic = context.createTopic(name);
    return body ->
        context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT).send(topic, body);
  }

  static void subscribe(
      ConnectionFactory factory, String name, boolean pulls, Client.Receiver receiver) {
    JMSContext context = open(factory);
    JMSConsumer consumer = context.createConsumer(context.createTopic(name));
    if (pulls) {
      new Thread(() -> pull(consumer, receiver), "race-receiver").start();
      return;
    }
    consumer.setMessageListener(message -> {
      try {
        byte[] body = message.getBody(byte[].class);
        receiver.receive(body, 0, body.length);
      } catch (JMSException | RuntimeException e) {
        Faults.record(e);
      }
    });
  }

  private static void pull(JMSConsumer consumer, Client.Receiver receiver) {
    for (byte[] body; (body = consumer.receiveBody(byte[].class)) != null; ) {
      receiver.receive(body, 0, body.length);
    }
  }

  private static JMSContext open(ConnectionFactory factory) {
    JMSContext context = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE);
    context.setExceptionListener(Faults::record);
    return context;
  }
}
