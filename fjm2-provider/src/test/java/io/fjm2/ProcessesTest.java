package io.fjm2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Peer;
import io.fjm2.testing.Urls;
import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JMS between processes, over real sockets. */
class ProcessesTest {
  private final String url = Urls.localhost();
  private final Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);

  @AfterEach
  void closeFactory() throws JMSException {
    factory.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "auto"})
  void havingNoPeersIsNoErrorAndHoldsNothingUp(String transport) throws Exception {
    factory.setUrl(url + "?transport=" + transport);
    try (Connection connection = factory.createConnection()) {
      connection.setClientID("alone");
      connection.start();
      Session session = connection.createSession();
      Topic topic = session.createTopic("t");
      session.createProducer(topic).send(session.createMessage());

      assertThat(session.createConsumer(topic).receive(1)).isNull();
      assertThat(factory.transport()).matches(transport.equals("nio") ? "nio" : "nio|epoll");
    }
  }

  @Test
  void withTheLinkDownAConnectionOpensStartsAndCloses() throws Exception {
    try (Lan lan = new Lan(1)) {
      lan.setLink("h1", false);
      try (Child peer = lan.on("h1", Peer.command(Lan.URL))) {
        assertThat(peer.input("start\nsend t x\nclose\n".getBytes(UTF_8)).awaitSuccess().out())
            .contains("done close");
      }
    }
  }

  @Test
  void aListenerKeepsItsJvmAliveUntilItClosesTheConnection() throws Exception {
    try (Child peer = new Child(Peer.command(url));
        JMSContext context = factory.createContext()) {
      peer.input("listen t\nstart\n".getBytes(UTF_8)).awaitText("main returns");
      Topic topic = context.createTopic("t");

      context.createProducer().send(topic, "hello").send(topic, "goodbye");

      assertThat(peer.awaitSuccess().out()).contains("heard hello\nheard goodbye");
    }
  }

  @Test
  void aNewProcessCanReplyAtOnceToATemporaryQueue() throws Exception {
    try (JMSContext context = factory.createContext();
        Child peer = new Child(Peer.command(url))) {
      TemporaryQueue replies = context.createTemporaryQueue();

      peer.input(("reply " + replies.getQueueName() + " answer\nclose\n").getBytes(UTF_8))
          .awaitSuccess();

      assertThat(context.createConsumer(replies).receiveBody(String.class, 10_000))
          .isEqualTo("answer");
    }
  }

  @Test
  void aClientIdIsUniqueAcrossProcessesUntilItsConnectionCloses() throws Exception {
    try (Child peer = new Child(Peer.command(url));
        Connection connection = factory.createConnection()) {
      Peer.order(peer, "id billing");

      assertThatThrownBy(() -> connection.setClientID("billing"))
          .isInstanceOf(InvalidClientIDException.class)
          .hasMessageContainingAll("billing", peer.pid() + "@");

      Peer.order(peer, "close");
      connection.setClientID("billing");
      assertThat(connection.getClientID()).isEqualTo("billing");
    }
  }
}
