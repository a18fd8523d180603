package io.fjm2;

import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TextMessage;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicRequestor;
import jakarta.jms.TopicSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemporaryDestinationTest extends JmsFixture {
  private TemporaryQueue useQueue() throws JMSException {
    TemporaryQueue queue = session.createTemporaryQueue();
    producer = session.createProducer(queue);
    return queue;
  }

  @Test
  void aTopicRequestorGetsItsReplyFromABrandNewConnection() throws Exception {
    session
        .createConsumer(topic)
        .setMessageListener(
            listener(request -> {
              try (JMSContext fresh = factory.createContext()) {
                fresh
                    .createProducer()
                    .send(request.getJMSReplyTo(), "re: " + request.getBody(String.class));
              }
            }));
    TopicSession asking =
        ((TopicConnection) connect("")).createTopicSession(false, AUTO_ACKNOWLEDGE);
    TopicRequestor requestor = new TopicRequestor(asking, topic);

    assertThat(requestor.request(asking.createTextMessage("ping")).getBody(String.class))
        .isEqualTo("re: ping");
    requestor.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itOutlivesItsSessionServesOnlyItsConnectionAndEndsWithIt(boolean queue) throws Exception {
    Destination temporary = queue ? session.createTemporaryQueue() : session.createTemporaryTopic();
    session.close();
    Session other = connect("").createSession();
    MessageConsumer wildcard = other.createConsumer(other.createTopic(">"));
    MessageConsumer own = connection.createSession().createConsumer(temporary);
    MessageProducer sender = other.createProducer(temporary);

    sender.send(other.createTextMessage("private"));

    assertThat(nextText(own)).isEqualTo("private");
    assertThat(drain(wildcard)).isEmpty();
    assertThatThrownBy(() -> other.createConsumer(temporary))
        .isInstanceOf(InvalidDestinationException.class);
    connection.close();
    assertThatThrownBy(() -> sender.send(other.createMessage()))
        .isInstanceOf(InvalidDestinationException.class);
  }

  @Test
  void deleteIsRefusedWhileThereIsAConsumer() throws Exception {
    TemporaryQueue queue = useQueue();
    MessageConsumer consumer = session.createConsumer(queue);

    assertThatThrownBy(queue::delete).hasMessageContaining("still has a consumer");
    consumer.close();
    queue.delete();

    assertThatThrownBy(() -> send("x")).isInstanceOf(InvalidDestinationException.class);
  }

  @Test
  void aQueueKeepsWhatNoSelectorTakesAndCanBeBrowsed() throws Exception {
    TemporaryQueue queue = useQueue();
    send("a", "b");
    producer.send(session.createTextMessage("urgent"), PERSISTENT, 9, 0);
    producer.send(session.createTextMessage("idle"), PERSISTENT, 0, 0);
    session.createConsumer(queue);

    assertThat(nextText(session.createConsumer(queue, "JMSPriority = 0"))).isEqualTo("idle");
    assertThat(Collections.list((Enumeration<?>) session.createBrowser(queue).getEnumeration()))
        .map(message -> ((TextMessage) message).getText())
        .containsExactly("urgent", "a", "b");
    assertThat(drain(session.createConsumer(queue))).containsExactly("urgent", "a", "b");
  }

  @Test
  void competingConsumersGetEachMessageOnce() throws Exception {
    TemporaryQueue queue = useQueue();
    List<String> heard = Collections.synchronizedList(new ArrayList<>());
    for (int i = 0; i < 3; i++) {
      connection
          .createSession()
          .createConsumer(queue)
          .setMessageListener(listener(message -> heard.add(message.getBody(String.class))));
    }
    String[] texts = IntStream.range(0, 10_000).mapToObj(Integer::toString).toArray(String[]::new);

    send(texts);

    await().until(() -> heard.size() >= texts.length);
    assertThat(heard.stream().sorted().toList()).isEqualTo(Stream.of(texts).sorted().toList());
  }

  @Test
  void whatAClosedSessionHadNotAcknowledgedReturnsToTheQueue() throws Exception {
    TemporaryQueue queue = useQueue();
    send("a", "b");
    try (Session client = connection.createSession(CLIENT_ACKNOWLEDGE)) {
      next(client.createConsumer(queue));
    }

    Message again = next(session.createConsumer(queue));

    assertThat(again.getBody(String.class)).isEqualTo("a");
    assertThat(again.getJMSRedelivered()).isTrue();
  }

  @Test
  void aFullQueueHoldsSendersBackAndLosesNothing() throws Exception {
    session = connect("maxBacklog=8KiB&sendTimeout=200ms").createSession();
    TemporaryQueue queue = useQueue();
    AtomicInteger sent = new AtomicInteger();

    assertThatThrownBy(
            () -> {
              for (; sent.get() < 100; sent.incrementAndGet()) {
                send(sent + "x".repeat(1000));
              }
            })
        .isInstanceOf(ResourceAllocationException.class);

    MessageConsumer consumer = session.createConsumer(queue);
    for (int i = 0; i < sent.get(); i++) {
      assertThat(nextText(consumer)).startsWith(i + "x");
    }
  }

  @Test
  void expiredMessagesMakeRoomInAQueueThatNobodyReads() throws Exception {
    session = connect("maxBacklog=8KiB&sendTimeout=5s").createSession();
    TemporaryQueue queue = useQueue();
    producer.setTimeToLive(20);
    for (int i = 0; i < 40; i++) {
      send("x".repeat(1000));
    }
    producer.setTimeToLive(0);
    send("lasting");
    long expired = System.currentTimeMillis() + 20;
    await().until(() -> System.currentTimeMillis() > expired);

    assertThat(nextText(session.createConsumer(queue))).isEqualTo("lasting");
  }

  @Test
  void expiredMessagesMakeRoomForTheOneThatAWaitingSelectorWants() throws Exception {
    Session tight = connect("maxBacklog=64KiB").createSession();
    Queue replies = tight.createTemporaryQueue();
    MessageConsumer consumer = tight.createConsumer(replies, "JMSCorrelationID = 'mine'");
    assertThat(consumer.receiveNoWait()).isNull();
    MessageProducer replier = session.createProducer(replies);
    replier.setTimeToLive(300);
    for (int i = 0; i < 80; i++) {
      replier.send(session.createTextMessage("x".repeat(1000)));
    }
    Message mine = session.createTextMessage("mine");
    mine.setJMSCorrelationID("mine");
    replier.setTimeToLive(0);
    replier.send(mine);

    assertThat(nextText(consumer)).isEqualTo("mine");
  }
}
