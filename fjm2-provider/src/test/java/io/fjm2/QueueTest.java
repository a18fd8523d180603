package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counter;
import jakarta.jms.Connection;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class QueueTest extends StoreFixture {
  @Test
  void aMessageWaitsForItsConsumerWithAllItsHeaders() throws Exception {
    TextMessage sent = session.createTextMessage("grüße");
    sent.setJMSCorrelationID("c");
    sent.setJMSReplyTo(topic);
    sent.setIntProperty("n", 7);
    producer.send(sent, PERSISTENT, 6, 60_000);
    restart();

    Message got = next(session.createConsumer(queue));

    assertThat(counted(got)).isEqualTo("grüße#1");
    assertThat(got.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
    assertThat(got.getJMSTimestamp()).isEqualTo(sent.getJMSTimestamp());
    assertThat(got.getJMSExpiration()).isEqualTo(sent.getJMSExpiration());
    assertThat(got.getJMSDestination()).isEqualTo(queue);
    assertThat(got.getJMSReplyTo()).isEqualTo(topic);
    assertThat(got.getJMSCorrelationID()).isEqualTo("c");
    assertThat(got.getJMSPriority()).isEqualTo(6);
    assertThat(got.getIntProperty("n")).isEqualTo(7);
  }

  @Test
  void receiveNoWaitFindsWhatAnotherConnectionHasJustSent() throws Exception {
    MessageConsumer consumer = connect("").createSession().createConsumer(queue);
    for (String text : numbers(50)) {
      send(text);
      assertThat(drain(consumer)).containsExactly(text);
    }
  }

  @Test
  void competingConsumersGetEachMessageOnce() throws Exception {
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    Set<Integer> workers = ConcurrentHashMap.newKeySet();
    for (int worker : List.of(1, 2, 3)) {
      connect("")
          .createSession()
          .createConsumer(queue)
          .setMessageListener(
              listener(message -> {
                workers.add(worker);
                heard.add(message.getBody(String.class));
              }));
    }
    producer.setDeliveryMode(NON_PERSISTENT);

    send(numbers(5000).toArray(String[]::new));

    await().until(() -> heard.size() == 5000 && browse("").isEmpty());
    assertThat(Set.copyOf(heard)).isEqualTo(Set.copyOf(numbers(5000)));
    assertThat(workers).hasSize(3);
  }

  @Test
  void aConsumerThatIsStuckOrNeverAsksKeepsNothingFromTheOthers() throws Exception {
    send(numbers(300).toArray(String[]::new));
    session.createConsumer(queue);
    MessageConsumer stuck = session.createConsumer(queue);
    for (String text : numbers(100)) {
      assertThat(nextText(stuck)).isEqualTo(text);
    }

    MessageConsumer other = connect("").createSession().createConsumer(queue);

    for (int i = 0; i < 200; i++) {
      assertThat(next(other).getJMSRedelivered()).isFalse();
    }
    assertThat(drain(stuck)).isEmpty();
  }

  @Test
  void higherPrioritiesGoFirst() throws Exception {
    for (int priority : List.of(0, 9, 4, 9, 5)) {
      producer.send(
          session.createTextMessage(priority + "/" + browse("").size()), PERSISTENT, priority, 0);
    }

    assertThat(drain(queue)).containsExactly("9/1", "9/3", "5/4", "4/2", "0/0");
  }

  @Test
  void selectorsAndBrowsersLeaveTheRestInOrder() throws Exception {
    Session batch = connection.createSession(SESSION_TRANSACTED);
    for (int i = 0; i < 3000; i++) {
      TextMessage message = batch.createTextMessage(Integer.toString(i));
      message.setIntProperty("n", i);
      message.setStringProperty("filler", "x".repeat(500));
      batch.createProducer(queue).send(message);
    }
    batch.commit();

    assertThat(browse("")).isEqualTo(numbers(3000));
    assertThat(browse("n IN ('x') OR n = 2500")).containsExactly("2500");
    assertThat(drain(session.createConsumer(queue, "n >= 2998"))).containsExactly("2998", "2999");
    assertThat(drain(queue)).isEqualTo(numbers(2998));
  }

  @Test
  void aDelayedMessageComesWhenDueAndAnExpiredOneNever() throws Exception {
    producer.send(session.createTextMessage("stale"), PERSISTENT, 4, 1);
    producer.setDeliveryDelay(400);
    Message late = session.createTextMessage("late");
    producer.send(late);
    producer.setDeliveryDelay(0);
    await().until(() -> factory.counters().get(Counter.EXPIRED_MESSAGES) == 1);
    restart();

    assertThat(nextText(session.createConsumer(queue))).isEqualTo("late");
    assertThat(System.currentTimeMillis()).isGreaterThanOrEqualTo(late.getJMSDeliveryTime());
  }

  @Test
  void onlyWhatASessionSawComesBackAsRedelivered() throws Exception {
    send("a", "b", "c", "d");
    try (Session first = connection.createSession(CLIENT_ACKNOWLEDGE)) {
      MessageConsumer consumer = first.createConsumer(queue);
      next(consumer).acknowledge();
      next(consumer);
      first.recover();
      assertThat(counted(next(consumer))).isEqualTo("b#2");
    }
    restart();

    MessageConsumer second = session.createConsumer(queue);
    assertThat(List.of(counted(next(second)), counted(next(second)), counted(next(second))))
        .containsExactly("b#3", "c#1", "d#1");
  }

  @Test
  void aSessionSettlesTheMessagesOfItsClosedConsumers() throws Exception {
    send("a", "b");
    Session work = connection.createSession(SESSION_TRANSACTED);
    for (boolean commit : List.of(false, true)) {
      try (MessageConsumer consumer = work.createConsumer(queue)) {
        assertThat(nextText(consumer)).isEqualTo("a");
      }
      if (commit) {
        work.commit();
      } else {
        work.rollback();
      }
    }

    assertThat(drain(queue)).containsExactly("b");
  }

  @Test
  void aPoisonMessageGoesToTheDeadLetterQueue() throws Exception {
    send("a", "poison", "c");
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    connect("maxRedeliveries=2")
        .createSession()
        .createConsumer(queue)
        .setMessageListener(
            listener(message -> {
              heard.add(counted(message));
              assertThat(message.getBody(String.class)).isNotEqualTo("poison");
            }));

    Message dead = next(session.createConsumer(session.createQueue("DLQ")));

    assertThat(counted(dead)).isEqualTo("poison#1");
    assertThat(dead.getStringProperty("JMS_FJM2_OriginalDestination")).isEqualTo("orders");
    await().until(() -> browse("").isEmpty());
    assertThat(heard).containsExactly("a#1", "poison#1", "poison#2", "poison#3", "c#1");
  }

  @Test
  void aTransactionConsumesAndSendsAsOne() throws Exception {
    send("in");
    Queue out = session.createQueue("out");
    MessageConsumer live = session.createConsumer(topic);
    Session work = connection.createSession(SESSION_TRANSACTED);
    MessageConsumer consumer = work.createConsumer(queue);
    for (String outcome : List.of("rolled back", "committed")) {
      next(consumer);
      work.createProducer(out).send(work.createTextMessage(outcome));
      work.createProducer(topic).send(work.createTextMessage(outcome));
      if (outcome.equals("committed")) {
        work.commit();
      } else {
        work.rollback();
      }
    }

    assertThat(browse("")).isEmpty();
    assertThat(drain(out)).containsExactly("committed");
    assertThat(drain(live)).containsExactly("committed");
  }

  @Test
  void aListenerThatClosesItsConnectionHasConsumedItsMessage() throws Exception {
    send("a", "b");
    Connection own = connect("closeInListener=true");
    CountDownLatch closed = new CountDownLatch(1);

    own.createSession()
        .createConsumer(queue)
        .setMessageListener(
            listener(message -> {
              own.close();
              closed.countDown();
            }));

    closed.await();
    assertThat(counted(next(session.createConsumer(queue)))).isEqualTo("b#1");
  }

  @Test
  void aRequestorGetsItsReply() throws Exception {
    Session server = connect("").createSession();
    server
        .createConsumer(queue)
        .setMessageListener(
            listener(request ->
                server
                    .createProducer(request.getJMSReplyTo())
                    .send(server.createTextMessage("re: " + request.getBody(String.class)))));

    Message reply =
        new QueueRequestor((QueueSession) session, queue).request(session.createTextMessage("?"));

    assertThat(reply.getBody(String.class)).isEqualTo("re: ?");
  }

  @Test
  void aBodyOfTheWrongTypeStaysFirst() throws Exception {
    send("a", "b");
    try (JMSContext context = factory.createContext()) {
      JMSConsumer consumer = context.createConsumer(queue);
      assertThatThrownBy(() -> consumer.receiveBody(byte[].class, PATIENCE_MS))
          .hasMessageContaining("String");
      assertThat(counted(consumer.receive(PATIENCE_MS))).isEqualTo("a#1");
    }
  }

  @Test
  void theLargestMessagePassesAndALargerOneIsRefused() throws Exception {
    Session small = connect("maxMessageSize=1MiB").createSession();
    String largest = "x".repeat(1 << 20);

    small.createProducer(queue).send(small.createTextMessage(largest));

    assertThatThrownBy(
            () -> small.createProducer(queue).send(small.createTextMessage(largest + "x")))
        .hasMessageContaining("maxMessageSize");
    assertThat(drain(small.createConsumer(queue)).equals(List.of(largest))).isTrue();
  }
}
