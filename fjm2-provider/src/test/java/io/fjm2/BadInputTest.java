package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.BytesMessage;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Queue;
import java.net.DatagramSocket;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends JmsFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tcp://localhost:61616 | not an FJM2 URL | fjm2://localhost
          fjm2://10.0.0.1 | not a multicast group | 239.255.70.2
          fjm2://vm?sendTimout=1s | sendTimout | sendTimeout
          fjm2://vm?asyncSend=maybe | maybe | true or false
          fjm2://vm?trustedPackages=a/b | a/b | com.acme
          fjm2://239.255.70.2?interface=nosuch0 | nosuch0 | lo
          """)
  void aBadUrlNamesCauseAndRemedy(String bad, String cause, String remedy) {
    Fjm2ConnectionFactory misconfigured = new Fjm2ConnectionFactory(bad);

    assertThatThrownBy(misconfigured::createConnection)
        .isInstanceOf(JMSException.class)
        .hasMessageContainingAll(cause, remedy);
    assertThatThrownBy(misconfigured::createContext)
        .isInstanceOf(JMSRuntimeException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aTakenPortIsNamed() throws Exception {
    try (DatagramSocket squatter = new DatagramSocket(0)) {
      String port = Integer.toString(squatter.getLocalPort());

      assertThatThrownBy(new Fjm2ConnectionFactory("fjm2://localhost:" + port)::createConnection)
          .isInstanceOf(JMSException.class)
          .hasMessageContainingAll(port, "port");
    }
  }

  @Test
  void aMessageOverTheLimitIsRefusedAndOneAtTheLimitArrives() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    BytesMessage message = session.createBytesMessage();
    message.writeBytes(new byte[64 << 20]);
    producer.send(message);
    assertThat(((BytesMessage) next(consumer)).getBodyLength()).isEqualTo(64 << 20);

    message.writeByte((byte) 0);

    assertThatThrownBy(() -> producer.send(message))
        .isInstanceOf(JMSException.class)
        .hasMessageContaining("maxMessageSize");
    send("next");
    assertThat(drain(consumer)).containsExactly("next");
  }

  @Test
  void whatNeedsAStoreFailsAtOnceInOneLine() throws Exception {
    Queue queue = session.createQueue("orders");
    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            () -> session.createProducer(queue),
            () -> session.createProducer(null).send(queue, session.createMessage()),
            () -> session.createConsumer(queue),
            () -> session.createBrowser(queue),
            () -> session.createDurableSubscriber(topic, "name"),
            () -> session.createSharedConsumer(topic, "name"),
            () -> session.createSharedDurableConsumer(topic, "name"),
            () -> session.unsubscribe("name"))) {
      assertThatThrownBy(use)
          .isInstanceOf(JMSException.class)
          .message()
          .contains("need a store")
          .hasLineCount(1);
    }
  }

  @Test
  void badDestinationsAreRefused() {
    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            () -> session.createTopic(null),
            () -> session.createTopic(" "),
            () -> session.createTopic("x".repeat(256)),
            () -> session.createTopic("a.>.b"),
            () -> session.createTopic("$fjm2.q.orders"),
            () -> session.createProducer(session.createTopic("prices.*")),
            () -> session.createProducer(null).send(null, session.createMessage()),
            () -> session.createConsumer(null))) {
      assertThatThrownBy(use).isInstanceOf(InvalidDestinationException.class);
    }
  }

  @Test
  void badProducerArgumentsAreRefused() throws Exception {
    Message message = session.createMessage();

    assertThatThrownBy(() -> producer.setPriority(10)).hasMessageContaining("0 (lowest) to 9");
    assertThatThrownBy(() -> producer.send(message, 3, 4, 0)).hasMessageContaining("DeliveryMode");
    assertThatThrownBy(() -> producer.setDeliveryDelay(-1)).isInstanceOf(JMSException.class);
    assertThatThrownBy(() -> producer.send(null)).isInstanceOf(MessageFormatException.class);
    assertThatThrownBy(() -> producer.send(message, null))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> producer.send(topic, message))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> session.createProducer(null).send(message))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> connection.createSession(7)).hasMessageContaining("AUTO_ACKNOWLEDGE");
  }
}
