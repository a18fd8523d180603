package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import io.fjm2.testing.Peer;
import io.fjm2.testing.Urls;
import jakarta.jms.Connection;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
  void aConsumerThatIsCutOffFromTheStoreDropsWhatAnotherHasHad(@TempDir Path folder)
      throws Exception {
    try (Lan lan = new Lan(2);
        Child near = lan.on("h1", Peer.command(Lan.URL + "?storeDir=" + folder));
        Child far = lan.on("h2", Peer.command(Lan.URL + "?durable=true"))) {
      Peer.order(near, "start");
      Peer.order(far, "start");
      Peer.order(far, "ask orders");
      Peer.order(near, "enqueue orders prefetched");
      Peer.order(near, "ask orders");
      lan.setLink("h2", false);

      Peer.order(near, "take");
      Peer.order(far, "poll");

      assertThat(near.out()).contains("heard prefetched");
      assertThat(far.out()).contains("nothing");
    }
  }

  @Test
  void aListenerKeepsItsJvmAliveUntilItClosesTheConnection() throws Exception {
    try (Child peer = new Child(Peer.command(url + "?closeInListener=true"));
        JMSContext context = factory.createContext()) {
      peer.input("listen t\nstart\n".getBytes(UTF_8)).awaitText("main returns");
      Topic topic = context.createTopic("t");

      context.createProducer().send(topic, "hello").send(topic, "goodbye");

      assertThat(peer.awaitSuccess().out()).contains("heard hello\nheard goodbye");
    }
  }

  @Test
  void aNewNodesReplyWaitsUntilItDiscoversTheTemporaryQueue() throws Exception {
    try (Child requester = new Child(Peer.command(url))) {
      Peer.order(requester, "temporary");
      Peer.order(requester, "start");
      String replyTo = requester.out().lines().findFirst().orElseThrow();
      requester.setPaused(true);
      JMSContext context = factory.createContext();

      Future<?> reply =
          JmsFixture.blockedIn(
              () -> context.createProducer().send(context.createQueue(replyTo), "answer"));
      await().during(Duration.ofMillis(700)).until(() -> !reply.isDone());
      requester.setPaused(false);

      reply.get();
      requester.awaitText("heard answer");
    }
  }

  @Test
  void aCloseThatAwaitsOneSubscriberDoesNotFailForAnotherThatWasEvictedBefore() throws Exception {
    try (Child gone = new Child(Peer.command(url));
        Child slow = new Child(Peer.command(url))) {
      Peer.order(gone, "listen t");
      Peer.order(slow, "listen t");
      Peer.order(slow, "start");
      JMSContext context = factory.createContext();
      Topic topic = context.createTopic("t");
      context.createProducer().send(topic, "first");
      Counters counters = factory.counters();
      gone.kill();
      // The two fall silent this far apart, so that only the first is evicted.
      await().during(Duration.ofSeconds(5)).until(() -> counters.get(Counter.EVICTIONS) == 0);
      slow.setPaused(true);
      context.createProducer().setDeliveryMode(NON_PERSISTENT).send(topic, "last");
      await().atMost(Duration.ofSeconds(20)).until(() -> counters.get(Counter.EVICTIONS) > 0);

      Future<?> close = JmsFixture.blockedIn(Executors.callable(context::close));
      slow.setPaused(false);

      close.get();
      slow.awaitText("heard last");
    }
  }

  @Test
  void whileASubscriberCannotConfirmOnlyPersistentSendsAndCommitsWait() throws Exception {
    try (Child subscriber = new Child(Peer.command(url));
        Fjm2ConnectionFactory pipelining = new Fjm2ConnectionFactory(url + "?asyncSend=true")) {
      Peer.order(subscriber, "listen t");
      Peer.order(subscriber, "start");
      Topic topic = factory.createContext().createTopic("t");
      factory.createContext().createProducer().send(topic, "first");
      subscriber.setPaused(true);

      factory
          .createContext()
          .createProducer()
          .setDeliveryMode(NON_PERSISTENT)
          .send(topic, "queued");
      pipelining.createContext().createProducer().send(topic, "pipelined");
      CompletableFuture<Message> completion = new CompletableFuture<>();
      factory
          .createContext()
          .createProducer()
          .setAsync(SimplifiedApiTest.onCompletion(completion::complete))
          .send(topic, "asynchronous");
      Future<?> send =
          JmsFixture.blockedIn(
              () -> factory.createContext().createProducer().send(topic, "confirmed"));
      JMSContext transacted = factory.createContext(JMSContext.SESSION_TRANSACTED);
      transacted.createProducer().send(topic, "committed").send(topic, "last");
      Future<?> commit = JmsFixture.blockedIn(Executors.callable(transacted::commit));
      List<Future<?>> waiting = List.of(completion, send, commit);
      await()
          .during(Duration.ofMillis(300))
          .until(() -> waiting.stream().noneMatch(Future::isDone));
      subscriber.setPaused(false);

      for (Future<?> each : waiting) {
        each.get();
      }
      for (String text :
          List.of("queued", "pipelined", "asynchronous", "confirmed", "committed", "last")) {
        subscriber.awaitText("heard " + text);
      }
    }
  }

  @Test
  void anInterruptedSetClientIdLeavesTheIdFree() throws Exception {
    try (Child peer = new Child(Peer.command(url));
        Connection first = factory.createConnection();
        Connection connection = factory.createConnection()) {
      Peer.order(peer, "id other");
      first.setClientID("first");
      peer.setPaused(true); // so that a claim waits for its answer

      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> connection.setClientID("billing"))
          .hasMessageContaining("Interrupted");
      assertThat(Thread.interrupted()).isTrue();
      peer.setPaused(false);

      connection.setClientID("billing");
      assertThat(connection.getClientID()).isEqualTo("billing");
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
