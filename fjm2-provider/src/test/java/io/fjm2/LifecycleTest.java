package io.fjm2;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.testing.LogCapture;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends JmsFixture {
  private Object end(String how, MessageConsumer consumer) throws JMSException {
    switch (how) {
      case "stop" -> connection.stop();
      case "consumer" -> consumer.close();
      case "session" -> session.close();
      default -> connection.close();
    }
    return how;
  }

  @Test
  void aStoppedConnectionSendsAndKeepsMessagesButDeliversNone() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    connection.stop();
    send("kept");

    assertThat(consumer.receive(20)).isNull();
    Future<Message> waiting = blockedIn(consumer::receive);
    assertThat(waiting).isNotDone();
    connection.start();
    assertThat(waiting.get().getBody(String.class)).isEqualTo("kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"consumer", "session", "connection"})
  void aCloseEndsABlockedReceiveWithNull(String how) throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Future<Message> waiting = blockedIn(consumer::receive);

    end(how, consumer);

    assertThat(waiting.get()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "consumer", "session", "connection"})
  void aStopOrCloseWaitsForTheRunningListenerWhichCanStillSend(String how) throws Exception {
    Session other = connect("").createSession();
    MessageConsumer replies = other.createConsumer(other.createTopic("replies"));
    CyclicBarrier step = new CyclicBarrier(2);
    MessageConsumer consumer = session.createConsumer(topic);
    send("first", "second");
    consumer.setMessageListener(
        listener(message -> {
          step.await();
          step.await();
          session.createProducer(session.createTopic("replies")).send(message);
        }));
    step.await();

    Future<Object> ending = blockedIn(() -> end(how, consumer));
    assertThat(ending).isNotDone();
    step.await();
    ending.get();

    assertThat(drain(replies)).containsExactly("first");
    assertThat(step.getNumberWaiting()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "consumer", "session", "connection"})
  void twoListenersCanStopOrCloseAtTheSameMoment(String how) throws Exception {
    connection = connect("closeInListener=true");
    session = connection.createSession();
    CyclicBarrier together = new CyclicBarrier(2);
    BlockingQueue<Object> ended = new LinkedBlockingQueue<>();
    Session sending = connect("").createSession();
    MessageConsumer first = session.createConsumer(topic);
    for (MessageConsumer consumer :
        List.of(first, connection.createSession().createConsumer(topic))) {
      consumer.setMessageListener(
          listener(message -> {
            together.await();
            ended.add(end(how, first));
          }));
    }

    sending.createProducer(topic).send(sending.createMessage());

    assertThat(List.of(take(ended), take(ended))).containsOnly(how);
  }

  @ParameterizedTest
  @CsvSource({"stop, reply", "connection, none"})
  void aListenerThatAwaitsAReplyGetsItDuringAStopAndNullDuringAClose(String how, String outcome)
      throws Exception {
    Session other = connect("").createSession();
    Topic replies = other.createTopic("replies");
    CountDownLatch asked = new CountDownLatch(1);
    BlockingQueue<String> outcomes = new LinkedBlockingQueue<>();
    MessageConsumer consumer = session.createConsumer(topic);
    send("request");
    consumer.setMessageListener(
        listener(message -> {
          MessageConsumer inner = connection.createSession().createConsumer(replies);
          asked.countDown();
          outcomes.add(inner.receive() == null ? "none" : "reply");
        }));
    asked.await();

    Future<Object> ending = blockedIn(() -> end(how, consumer));
    other.createProducer(replies).send(other.createMessage());

    ending.get();
    assertThat(take(outcomes)).isEqualTo(outcome);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stop", "session", "connection"})
  void byDefaultAListenerMayNotStopOrCloseWhatRunsIt(String how) throws Exception {
    BlockingQueue<JMSException> refusals = new LinkedBlockingQueue<>();
    MessageConsumer consumer = session.createConsumer(topic);
    send("first", "second");

    consumer.setMessageListener(message -> {
      try {
        end(how, consumer);
      } catch (JMSException e) {
        refusals.add(e);
      }
    });

    for (int i = 0; i < 2; i++) {
      assertThat((Throwable) take(refusals))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closeInListener");
    }
  }

  @Test
  void aCloseEndsASendThatASlowConsumerHoldsBack() throws Exception {
    connect("maxBacklog=1KiB").createSession().createConsumer(topic);
    send("x".repeat(2000));
    Future<Object> sending =
        blockedIn(() -> {
          send("held back");
          return null;
        });

    connection.close();

    assertThatThrownBy(sending::get).hasCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void anInterruptEndsAReceiveButNotAClose() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Thread.currentThread().interrupt();

    assertThatThrownBy(consumer::receive).hasCauseInstanceOf(InterruptedException.class);
    connection.close();

    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void whatIsClosedRefusesEverythingButAnotherClose() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Message message = session.createMessage();
    connection.close();

    for (ThrowingCallable use :
        List.<ThrowingCallable>of(
            connection::start,
            connection::createSession,
            session::createMessage,
            () -> producer.send(message),
            producer::getPriority,
            consumer::receiveNoWait)) {
      assertThatThrownBy(use)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
    for (AutoCloseable each : List.of(consumer, producer, session, connection)) {
      each.close();
    }
  }

  @Test
  void aClientIdIsSetOnceBeforeUseAndHeldByOneConnection() throws Exception {
    Connection holder = connect("clientId=billing");

    assertThatThrownBy(() -> connection.setClientID("late"))
        .isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> holder.setClientID("other")).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> connect("clientId=billing"))
        .isInstanceOf(InvalidClientIDException.class);
    assertThatThrownBy(() -> factory.createConnection().setClientID("x".repeat(1000)))
        .isInstanceOf(InvalidClientIDException.class);
    holder.close();
    assertThat(connect("clientId=billing").getClientID()).isEqualTo("billing");
  }

  @Test
  void credentialsDrawOneLogLineThatDoesNotShowThem() throws Exception {
    try (LogCapture log = new LogCapture()) {
      factory.createConnection("someone", "secret").close();
      factory.createContext("someone", "secret").close();

      assertThat(log.linesWith("password")).singleElement().asString().contains("ignored");
      assertThat(log.linesWith("secret")).isEmpty();
    }
  }

  @Test
  void metadataNamesTheApiAndTheProvider() throws Exception {
    ConnectionMetaData data = connection.getMetaData();

    assertThat(data.getJMSVersion()).isEqualTo("3.1");
    assertThat(data.getJMSProviderName()).isEqualTo("FJM2");
    assertThat(data.getProviderVersion())
        .startsWith(data.getProviderMajorVersion() + "." + data.getProviderMinorVersion());
  }

  @Test
  void theSessionsOfOneDomainRefuseTheOthersMethods() throws Exception {
    Session topics = factory.createTopicConnection().createTopicSession(false, AUTO_ACKNOWLEDGE);
    Session queues = factory.createQueueConnection().createQueueSession(false, AUTO_ACKNOWLEDGE);

    assertThatThrownBy(topics::createTemporaryQueue).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> queues.createTopic("t")).isInstanceOf(IllegalStateException.class);
  }
}
