package io.fjm2;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;
import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counter;
import jakarta.jms.Connection;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicSubscriber;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTest extends JmsFixture {
  @ParameterizedTest
  @ValueSource(ints = {PERSISTENT, NON_PERSISTENT})
  void everySubscriberGetsEveryMessageInOrder(int mode) throws Exception {
    TopicConnection other = factory.createTopicConnection();
    TopicSubscriber polling =
        other.createTopicSession(false, AUTO_ACKNOWLEDGE).createSubscriber(topic);
    List<String> heard = Collections.synchronizedList(new ArrayList<>());
    other
        .createSession()
        .createConsumer(topic)
        .setMessageListener(listener(message -> heard.add(message.getBody(String.class))));
    other.start();
    List<String> texts = IntStream.range(0, 5000).mapToObj(Integer::toString).toList();

    producer.setDeliveryMode(mode);
    send(texts.toArray(String[]::new));

    assertThat(drain(polling)).isEqualTo(texts);
    await().until(() -> heard.size() == texts.size());
    assertThat(heard).isEqualTo(texts);
  }

  @Test
  void wildcardsMatchWordsAndTheMessageNamesItsOwnTopic() throws Exception {
    MessageConsumer word = session.createConsumer(session.createTopic("*.usd"));
    MessageConsumer rest = session.createConsumer(session.createTopic("prices.>"));
    MessageProducer any = session.createProducer(null);
    for (String name : List.of("prices.usd", "prices.eur.spot", "news.usd")) {
      any.send(session.createTopic(name), session.createTextMessage(name));
    }

    assertThat(next(word).getJMSDestination()).isEqualTo(topic);
    assertThat(drain(word)).containsExactly("news.usd");
    assertThat(drain(rest)).containsExactly("prices.usd", "prices.eur.spot");
  }

  @Test
  void noLocalLeavesOutOnlyTheOwnConnection() throws Exception {
    MessageConsumer consumer = connection.createSession().createConsumer(topic, null, true);
    MessageConsumer plain = session.createConsumer(topic);
    Session other = connect("").createSession();

    send("own");
    other.createProducer(topic).send(other.createTextMessage("other's"));

    assertThat(drain(consumer)).containsExactly("other's");
    assertThat(drain(plain)).containsExactly("own", "other's");
  }

  @Test
  void aBacklogIsSortedByAllTenPriorities() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    for (int priority : new int[] {3, 9, 0, 5, 1, 8, 2, 7, 4, 6}) {
      producer.send(session.createTextMessage("" + priority), NON_PERSISTENT, priority, 0);
    }

    assertThat(String.join("", drain(consumer))).isEqualTo("9876543210");
  }

  @Test
  void anExpiredMessageIsCountedAndNotDelivered() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Message brief = session.createTextMessage("brief");
    producer.send(brief, PERSISTENT, 4, 1);
    send("lasting");
    await().until(() -> System.currentTimeMillis() > brief.getJMSExpiration());

    assertThat(drain(consumer)).containsExactly("lasting");
    assertThat(factory.counters().get(Counter.EXPIRED_MESSAGES)).isOne();
  }

  @Test
  void aDelayedMessageWaitsWhileLaterOnesPass() throws Exception {
    MessageConsumer consumer = session.createConsumer(topic);
    Session transacted = connection.createSession(SESSION_TRANSACTED);
    MessageProducer delaying = transacted.createProducer(topic);
    delaying.setDeliveryDelay(500);
    delaying.send(session.createTextMessage("delayed"));
    send("prompt");
    transacted.commit();

    assertThat(nextText(consumer)).isEqualTo("prompt");
    Message delayed = next(consumer);
    assertThat(delayed.getJMSDeliveryTime())
        .isEqualTo(delayed.getJMSTimestamp() + 500)
        .isLessThanOrEqualTo(System.currentTimeMillis());
  }

  @Test
  void aStalledConsumerBlocksItsOwnTopicOnlyAndIsNamed() throws Exception {
    Connection stalled = connect("maxBacklog=64KiB&clientId=sleeper");
    MessageConsumer sleeper = stalled.createSession().createConsumer(topic);
    Session sending = connect("sendTimeout=100ms").createSession();
    MessageProducer impatient = sending.createProducer(null);
    Message kilobyte = sending.createTextMessage("x".repeat(1024));
    AtomicInteger sent = new AtomicInteger();

    assertThatThrownBy(
            () -> {
              for (; sent.get() < 1000; sent.incrementAndGet()) {
                impatient.send(topic, kilobyte);
              }
            })
        .isInstanceOf(ResourceAllocationException.class)
        .hasMessageContainingAll("sleeper", "prices.usd", "sendTimeout");

    Topic news = session.createTopic("news");
    MessageConsumer reader = session.createConsumer(news);
    impatient.send(news, sending.createTextMessage("flowing"));
    assertThat(nextText(reader)).isEqualTo("flowing");
    assertThat(sent.get()).isLessThan(100);
    assertThat(drain(sleeper)).hasSize(sent.get());
  }

  @Test
  void underTheDropPolicyAStalledConsumerTakesLossEventsAndOthersGetEverything() throws Exception {
    Fjm2ConnectionFactory dropping = factory("maxBacklog=64KiB&slowConsumer=drop");
    AtomicLong lost = new AtomicLong();
    dropping.setLossListener(event -> lost.addAndGet(event.count().orElseThrow()));
    Connection shared = dropping.createConnection();
    MessageConsumer sleeper = shared.createSession().createConsumer(topic);
    MessageConsumer reader = shared.createSession().createConsumer(topic);
    shared.start();

    for (int i = 0; i < 1000; i++) {
      String text = i + "x".repeat(1024);
      send(text);
      assertThat(nextText(reader)).isEqualTo(text);
    }

    int kept = drain(sleeper).size();
    assertThat(kept).isLessThan(100);
    await().until(() -> lost.get() == 1000 - kept);
  }

  @Test
  void aListenersSendNeverWaitsForItsOwnBacklog() throws Exception {
    Session own = connect("maxBacklog=8KiB&sendTimeout=0").createSession();
    MessageProducer echo = own.createProducer(topic);
    CountDownLatch all = new CountDownLatch(21);
    own.createConsumer(topic)
        .setMessageListener(
            listener(message -> {
              for (int i = 0; i < 20 && message.getBody(String.class).equals("go"); i++) {
                echo.send(own.createTextMessage("x".repeat(1024)));
              }
              all.countDown();
            }));

    send("go");

    assertThat(all.await(PATIENCE_MS, MILLISECONDS)).isTrue();
  }
}
