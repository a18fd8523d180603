package io.fjm2;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Counter;
import io.fjm2.testing.LogCapture;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TransactionRolledBackException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcknowledgementTest extends JmsFixture {
  private static String describe(Message message) throws JMSException {
    int count = message.getIntProperty("JMSXDeliveryCount");
    assertThat(message.getJMSRedelivered()).isEqualTo(count > 1);
    return message.getBody(String.class) + count;
  }

  @Test
  void recoverRedeliversWhatCameAfterTheLastAcknowledgeOnEveryConsumer() throws Exception {
    Session client = connection.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer first = client.createConsumer(topic);
    MessageConsumer second = client.createConsumer(topic);
    send("a", "b", "c", "d");
    Message a = next(first);
    next(second);
    a.acknowledge();
    next(first).clearBody();
    next(first);
    next(second);

    client.recover();

    assertThat(List.of(describe(next(first)), describe(next(first)), describe(next(first))))
        .containsExactly("b2", "c2", "d1");
    assertThat(describe(next(second))).isEqualTo("b2");
    client.close();
    assertThatThrownBy(a::acknowledge).isInstanceOf(jakarta.jms.IllegalStateException.class);
  }

  @ParameterizedTest
  @CsvSource({"1, throw", "3, throw", "1, recover", "2, recover", "0, rollback"})
  void aPoisonMessageIsRedeliveredThenSetAsideVisibly(int mode, String failure) throws Exception {
    MessageConsumer bystander = session.createConsumer(session.createTopic(">"));
    MessageConsumer deadLetters = session.createConsumer(session.createTopic("$fjm2.deadLetters"));
    Session failing = connect("maxRedeliveries=2").createSession(mode);
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    failing
        .createConsumer(topic)
        .setMessageListener(
            listener(message -> {
              seen.add(describe(message));
              if (message.getBody(String.class).equals("b")) {
                switch (failure) {
                  case "recover" -> failing.recover();
                  case "rollback" -> failing.rollback();
                  default -> throw new AssertionError("this listener fails on purpose");
                }
              } else if (failing.getTransacted()) {
                failing.commit();
              } else {
                message.acknowledge();
              }
            }));

    try (LogCapture log = new LogCapture()) {
      send("a", "b", "c");

      for (String expected : List.of("a1", "b1", "b2", "b3", "c1")) {
        assertThat(take(seen)).isEqualTo(expected);
      }
      assertThat(log.linesWith("maxRedeliveries")).hasSize(1);
    }
    Message dead = next(deadLetters);
    assertThat(describe(dead)).isEqualTo("b1");
    assertThat(dead.getStringProperty("JMS_FJM2_OriginalDestination")).isEqualTo("prices.usd");
    assertThat(factory.counters().get(Counter.POISON_MESSAGES)).isOne();
    assertThat(drain(bystander)).containsExactly("a", "b", "c");
  }

  @Test
  void aThrowingListenerThatAcknowledgesForItselfGetsTheNextMessage() throws Exception {
    BlockingQueue<String> seen = new LinkedBlockingQueue<>();
    connection
        .createSession(CLIENT_ACKNOWLEDGE)
        .createConsumer(topic)
        .setMessageListener(
            listener(message -> {
              seen.add(describe(message));
              throw new IOException("this listener fails on purpose");
            }));

    send("a", "b");

    assertThat(List.of(take(seen), take(seen))).containsExactly("a1", "b1");
  }

  @Test
  void aTransactionsSendsAppearAtCommitAndLapseAtRollbackOrClose() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer sender = transacted.createProducer(topic);
    MapMessage reused = transacted.createMapMessage();
    sender.send(reused);
    transacted.rollback();
    for (int i = 1; i <= 2; i++) {
      reused.setInt("n", i);
      reused.setIntProperty("p", -i);
      sender.send(reused);
    }
    assertThat(consumer.receiveNoWait()).isNull();

    transacted.commit();
    sender.send(reused);
    transacted.close();

    for (int i = 1; i <= 2; i++) {
      MapMessage received = (MapMessage) next(consumer);
      assertThat(List.of(received.getInt("n"), received.getIntProperty("p")))
          .containsExactly(i, -i);
    }
    assertThat(consumer.receiveNoWait()).isNull();
  }

  @Test
  void aCommitThatCannotBeQueuedRollsEverythingBack() throws Exception {
    Topic full = session.createTopic("full");
    connect("maxBacklog=1KiB").createSession().createConsumer(full);
    session.createProducer(full).send(session.createTextMessage("x".repeat(2000)));
    MessageConsumer news = session.createConsumer(session.createTopic("news"));
    Session transacted = connect("sendTimeout=10ms").createSession(SESSION_TRANSACTED);
    MessageConsumer input = transacted.createConsumer(topic);
    send("a");
    Message received = next(input);
    transacted.createProducer(session.createTopic("news")).send(received);
    transacted.createProducer(full).send(received);

    assertThatThrownBy(transacted::commit).isInstanceOf(TransactionRolledBackException.class);

    assertThat(describe(next(input))).isEqualTo("a2");
    transacted.commit();
    assertThat(drain(news)).isEmpty();
  }

  @Test
  void aSendThatWouldOverfillTheTransactionIsRefusedAndTheRestCommits() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Session transacted = connect("maxMessageSize=4KiB").createSession(SESSION_TRANSACTED);
    MessageProducer sender = transacted.createProducer(topic);
    AtomicInteger accepted = new AtomicInteger();

    assertThatThrownBy(
            () -> {
              for (; accepted.get() < 5000; accepted.incrementAndGet()) {
                sender.send(transacted.createTextMessage("x"));
              }
            })
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContaining("commit first");

    transacted.commit();
    assertThat(drain(consumer)).hasSize(accepted.get());
  }

  @Test
  void aSessionThatNeverAcknowledgesKeepsABoundedAmountAndSaysSo() throws Exception {
    Session client = connect("maxUnacknowledged=4KiB").createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer consumer = client.createConsumer(topic);
    for (int i = 0; i < 10; i++) {
      send("x".repeat(1000));
      next(consumer);
    }

    assertThatThrownBy(client::recover).hasMessageContainingAll("oldest 7", "maxUnacknowledged");
    assertThat(drain(consumer)).hasSize(3);
    assertThat(factory.counters().get(Counter.FORGOTTEN_UNACKNOWLEDGED)).isEqualTo(7);
  }

  @Test
  void eachModeRefusesTheOthersCalls() {
    assertThatThrownBy(session::commit).isInstanceOf(jakarta.jms.IllegalStateException.class);
    assertThatThrownBy(session::rollback).isInstanceOf(jakarta.jms.IllegalStateException.class);
    assertThatThrownBy(() -> connection.createSession(SESSION_TRANSACTED).recover())
        .isInstanceOf(jakarta.jms.IllegalStateException.class);
  }
}
