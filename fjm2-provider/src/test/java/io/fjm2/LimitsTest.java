package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.testing.Child;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit, reached and then far exceeded, in a JVM with little room to spare. */
class LimitsTest {
  @ParameterizedTest
  @CsvSource({"message, 256", "commit, 32", "selector, 48", "names, 48", "topics, 192"})
  void whatIsAtALimitWorksAndWhatIsFarOverIsRefused(String limit, int heapMib) throws Exception {
    List<String> command =
        Child.java(
            "-Xmx" + heapMib + "m",
            "-XX:NewRatio=15",
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            System.getProperty("java.class.path"),
            LimitsTest.class.getName(),
            limit);
    try (Child child = new Child(command)) {
      assertThat(child.awaitSuccess().out()).contains("still delivers");
    }
  }

  public static void main(String[] arguments) throws Exception {
    String options = arguments[0].equals("commit") ? "?maxMessageSize=1MiB" : "";
    try (Connection connection =
        new Fjm2ConnectionFactory("fjm2://vm" + options).createConnection()) {
      connection.start();
      Session session = connection.createSession();
      Topic topic = session.createTopic("t");
      MessageConsumer consumer = session.createConsumer(topic);
      MessageProducer producer = session.createProducer(topic);
      switch (arguments[0]) {
        case "message" -> message(session, producer, consumer);
        case "commit" -> commit(connection.createSession(Session.SESSION_TRANSACTED), consumer);
        case "selector" -> selector(session, topic);
        case "names" -> names(session);
        default -> topics(session);
      }
      producer.send(session.createTextMessage("still delivers"));
      System.out.println(JmsFixture.nextText(consumer));
    }
  }

  private static void message(Session session, MessageProducer producer, MessageConsumer consumer)
      throws JMSException {
    producer.send(session.createTextMessage("x".repeat(64 << 20)));
    assertThat(JmsFixture.nextText(consumer).length()).isEqualTo(64 << 20);

    assertThatThrownBy(() -> producer.send(session.createTextMessage("x".repeat(160 << 20))))
        .hasMessageContaining("maxMessageSize");
  }

  private static void commit(Session work, MessageConsumer consumer) throws JMSException {
    MessageProducer producer = work.createProducer(work.createTopic("t"));
    BytesMessage message = work.createBytesMessage();
    message.writeBytes(new byte[(64 << 10) - 64]);
    for (int i = 0; i < 16; i++) {
      producer.send(message);
    }
    for (int i = 0; i < 2000; i++) {
      assertThatThrownBy(() -> producer.send(message)).hasMessageContaining("commit first");
    }
    work.commit();
    for (int i = 0; i < 16; i++) {
      assertThat(JmsFixture.next(consumer)).isInstanceOf(BytesMessage.class);
    }
  }

  private static void selector(Session session, Topic topic) throws JMSException {
    session.createConsumer(topic, "a = '" + "x".repeat(65_536 - 6) + "'");
    session.createConsumer(topic, "(".repeat(99) + "a" + ")".repeat(99));

    assertThatThrownBy(() -> session.createConsumer(topic, "a OR ".repeat(5 << 20)))
        .hasMessageContaining("65");
    assertThatThrownBy(() -> session.createConsumer(topic, "(".repeat(60_000)))
        .hasMessageContaining("100");
  }

  private static void names(Session session) throws JMSException {
    session.createConsumer(session.createTopic("é".repeat(127) + "x"));
    session.createQueue("x".repeat(247));

    assertThatThrownBy(() -> session.createTopic("é".repeat(128)))
        .hasMessageContaining("255 bytes");
    assertThatThrownBy(() -> session.createQueue("x".repeat(248)))
        .hasMessageContaining("247 bytes");
    String huge = "x".repeat(30 << 20);
    assertThatThrownBy(() -> session.createTopic(huge)).hasMessageContaining("255 bytes");
    assertThatThrownBy(() -> session.createQueue(huge)).hasMessageContaining("247 bytes");
  }

  private static void topics(Session session) throws JMSException {
    for (int i = 1; i < 100_000; i++) {
      session.createConsumer(session.createTopic("t." + i));
    }
    for (int i = 0; i < 200_000; i++) {
      try {
        session.createConsumer(session.createTopic("over." + i));
        throw new AssertionError("A topic over the limit was taken.");
      } catch (JMSException refusal) {
        assertThat(refusal.getMessage().contains("100000 different topics")).isTrue();
      }
    }
  }
}
