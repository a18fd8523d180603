package io.fjm2.system;

import io.fjm2.Fjm2ConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import javax.naming.Context;
import javax.naming.InitialContext;

/**
 * A JMS program that sends or checks numbered messages: {@code pub|gated|sub URL TOPICS COUNT
 * SIZE}. The size is a number of bytes, or {@code mixed}. A publisher takes comma-separated topics
 * in turn and then stays until its input ends; a gated one finds its subscribers and waits for that
 * first. A topic named p0 to p9 is sent with that priority.
 */
public final class Load {
  private Load() {}

  @SuppressWarnings("JdkObsolete")
  public static void main(String[] args) throws Exception {
    Context jndi =
        new InitialContext(
            new Hashtable<>(
                Map.of(
                    Context.INITIAL_CONTEXT_FACTORY,
                    "io.fjm2.jndi.Fjm2InitialContextFactory",
                    Context.PROVIDER_URL,
                    args[1])));
    Fjm2ConnectionFactory factory = (Fjm2ConnectionFactory) jndi.lookup("TopicConnectionFactory");
    factory.setLossListener(event -> System.out.println("loss: " + event));
    List<Topic> topics = new ArrayList<>();
    for (String name : args[2].split(",", -1)) {
      topics.add((Topic) jndi.lookup("dynamicTopics/" + name));
    }
    try (Connection connection = factory.createTopicConnection()) {
      Session session = connection.createSession();
      if (args[0].equals("gated")) {
        session.createProducer(session.createTopic("unwanted")).send(session.createMessage());
        System.out.println("known");
        System.in.readAllBytes();
      }
      if (!args[0].equals("sub")) {
        publish(session, topics, Integer.parseInt(args[3]), args[4]);
        System.out.println("sent");
        System.in.readAllBytes();
      } else {
        MessageConsumer consumer = session.createConsumer(topics.get(0));
        connection.start();
        System.out.println("ready");
        check(consumer, Integer.parseInt(args[3]), args[4]);
      }
      System.out.println("done " + factory.transport() + " " + factory.counters());
    }
  }

  private static void publish(Session session, List<Topic> topics, int count, String size)
      throws JMSException {
    MessageProducer producer = session.createProducer(null);
    for (int number = 0; number < count; number++) {
      for (int i = 0; i < topics.size(); i++) {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body(number, size));
        message.setIntProperty("number", number);
        int priority =
            topics.get(i).getTopicName().matches("p\\d")
                ? topics.get(i).getTopicName().charAt(1) - '0'
                : 4;
        producer.send(topics.get(i), message, DeliveryMode.NON_PERSISTENT, priority, 0);
      }
    }
  }

  private static void check(MessageConsumer consumer, int count, String size) throws JMSException {
    for (int number = 0; number < count; number++) {
      BytesMessage message = (BytesMessage) consumer.receive();
      byte[] body = new byte[(int) message.getBodyLength()];
      message.readBytes(body);
      if (message.getIntProperty("number") != number || !Arrays.equals(body, body(number, size))) {
        throw new AssertionError(
            "Message " + number + " is wrong: it says " + message.getIntProperty("number"));
      }
    }
  }

  private static byte[] body(int number, String size) {
    SplittableRandom random = new SplittableRandom(number);
    byte[] bytes =
        new byte[size.equals("mixed") ? mixedSize(number, random) : Integer.parseInt(size)];
    random.nextBytes(bytes);
    return bytes;
  }

  private static int mixedSize(int number, SplittableRandom random) {
    if (number % 20_000 == 1) {
      return number % 40_000 == 1 ? 1 << 20 : random.nextInt(1 << 20);
    }
    return random.nextInt(number % 100 == 0 ? 8000 : 200);
  }
}
