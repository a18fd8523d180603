package io.fjm2.frameworks;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Counters;
import io.fjm2.testing.Child;
import io.fjm2.testing.Peer;
import io.fjm2.testing.Urls;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

class SpringJmsTest {
  private static final int COUNT = 10_000;

  private final String url = Urls.localhost();
  private final Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);
  private final JmsTemplate template = new JmsTemplate(factory);

  @BeforeEach
  void useTopics() {
    template.setPubSubDomain(true);
  }

  @AfterEach
  void closeFactory() throws JMSException {
    factory.close();
  }

  @Test
  void aBareTemplateOpensAConnectionForEachSendYetKeepsOneNode() throws Exception {
    try (Child subscriber = new Child(Peer.command(url))) {
      Peer.order(subscriber, "listen t");
      Peer.order(subscriber, "start");
      List<Message> sent = new ArrayList<>();

      for (int i = 0; i < COUNT; i++) {
        template.convertAndSend(
            "t",
            Integer.toString(i),
            message -> {
              sent.add(message);
              return message;
            });
      }

      subscriber.awaitText("heard " + (COUNT - 1));
      assertThat(subscriber.out().lines().filter(line -> line.startsWith("heard")).toList())
          .isEqualTo(IntStream.range(0, COUNT).mapToObj(i -> "heard " + i).toList());
      assertThat(sent).map(Message::getJMSMessageID).doesNotHaveDuplicates();
      assertThat(sent.stream().map(SpringJmsTest::node).distinct()).hasSize(1);
    }
  }

  private static String node(Message message) {
    try {
      return message.getJMSMessageID().split("-", -1)[0];
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  @ParameterizedTest
  @ValueSource(
      ints = {
        DefaultMessageListenerContainer.CACHE_NONE,
        DefaultMessageListenerContainer.CACHE_CONNECTION,
        DefaultMessageListenerContainer.CACHE_SESSION,
        DefaultMessageListenerContainer.CACHE_CONSUMER
      })
  void aPollingContainerLeavesNothingBehindAndMissesOnlyWhatJmsAllows(int cacheLevel)
      throws Exception {
    AtomicInteger polls = new AtomicInteger();
    List<WeakReference<MessageConsumer>> consumers =
        Collections.synchronizedList(new ArrayList<>());
    List<Object> sent = Collections.synchronizedList(new ArrayList<>());
    List<Object> heard = Collections.synchronizedList(new ArrayList<>());
    CountDownLatch done = new CountDownLatch(1);
    DefaultMessageListenerContainer container =
        new DefaultMessageListenerContainer() {
          @Override
          protected Message receiveMessage(MessageConsumer consumer) throws JMSException {
            int poll = polls.incrementAndGet();
            if (poll < COUNT && poll % 10 == 0) {
              // The consumer exists now, so at every cache level it must get this.
              sent.add(poll);
              template.convertAndSend("t", poll);
              consumers.add(new WeakReference<>(consumer));
            } else if (poll == COUNT) {
              done.countDown();
            }
            return consumer.receiveNoWait();
          }
        };
    container.setConnectionFactory(factory);
    container.setPubSubDomain(true);
    container.setDestinationName("t");
    container.setCacheLevel(cacheLevel);
    container.setMessageListener((MessageListener) message -> heard.add(body(message)));
    Counters node = factory.counters();
    int threads = Thread.activeCount();

    container.afterPropertiesSet();
    container.start();
    try {
      assertThat(done.await(60, SECONDS)).isTrue();
      assertThat(heard).isEqualTo(sent);
      assertThat(factory.counters()).as("the node, and so its group membership").isSameAs(node);
      assertThat(Thread.activeCount()).isLessThan(threads + 10);
      await()
          .until(() -> {
            System.gc();
            return consumers.stream()
                    .map(WeakReference::get)
                    .filter(Objects::nonNull)
                    .distinct()
                    .count()
                <= 1;
          });
    } finally {
      container.shutdown();
    }
  }

  private static Object body(Message message) {
    try {
      return message.getBody(Object.class);
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void sendAndReceiveGetsItsReplyOnATemporaryQueue() throws Exception {
    try (JMSContext service = factory.createContext()) {
      service
          .createConsumer(service.createTopic("requests"))
          .setMessageListener(request -> {
            try {
              service.createProducer().send(request.getJMSReplyTo(), "re: " + body(request));
            } catch (JMSException e) {
              throw new IllegalStateException(e);
            }
          });
      template.setReceiveTimeout(10_000);

      Message reply =
          template.sendAndReceive("requests", session -> session.createTextMessage("ping"));

      assertThat(body(reply)).isEqualTo("re: ping");
    }
  }
}
