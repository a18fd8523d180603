package io.fjm2.frameworks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.LossEvent;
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
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;

/**
 * A pool discards a connection whose ExceptionListener is called, so only a fatal fault may call
 * it.
 */
class PooledJmsTest {
  private final String url = Urls.localhost();
  private final Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);
  private final JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
  private final BlockingQueue<JMSException> faults = new LinkedBlockingQueue<>();

  @BeforeEach
  void wrapFactory() {
    pool.setConnectionFactory(factory);
  }

  @AfterEach
  void closeFactories() throws JMSException {
    pool.stop();
    factory.close();
  }

  @Test
  void aGapIsALossEventAndTheListenerCarriesOn() throws Exception {
    factory.setUrl(url + "?slowConsumer=drop&maxBacklog=1KiB");
    BlockingQueue<LossEvent> losses = new LinkedBlockingQueue<>();
    factory.setLossListener(losses::add);
    BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    try (Connection connection = pool.createConnection();
        JMSContext sending = pool.createContext()) {
      connection.setExceptionListener(faults::add);
      Topic topic = sending.createTopic("t");
      Semaphore turns = new Semaphore(0);
      connection
          .createSession()
          .createConsumer(topic)
          .setMessageListener(message -> {
            turns.acquireUninterruptibly();
            heard.add(message);
          });
      connection.start();
      for (int i = 0; i < 20; i++) {
        sending.createProducer().send(topic, new byte[500]);
      }
      turns.release(21);
      long lost = 0;
      while (lost + heard.size() < 20) {
        LossEvent loss = losses.poll(10, MILLISECONDS);
        lost += loss == null ? 0 : loss.count().orElseThrow();
      }
      heard.clear();

      sending.createProducer().send(topic, "after the gap");

      assertThat(heard.poll(10, SECONDS).getBody(String.class)).isEqualTo("after the gap");
      assertThat(lost).isPositive();
      assertThat(faults).isEmpty();
    }
  }

  /** A pooled listener on another host, which prints what it is told. */
  public static void main(String[] args) throws Exception {
    JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
    pool.setConnectionFactory(new Fjm2ConnectionFactory(Lan.URL));
    Connection connection = pool.createConnection();
    connection.setExceptionListener(fault -> System.out.println("fault " + fault));
    Session session = connection.createSession();
    AtomicInteger count = new AtomicInteger();
    session
        .createConsumer(session.createTopic("t"))
        .setMessageListener(message -> System.out.println("heard " + count.incrementAndGet()));
    connection.start();
    System.out.println("listening");
  }

  @Test
  void aLinkFlapIsNoFaultAndTheListenerCarriesOn() throws Exception {
    try (Lan lan = new Lan(2);
        Child listener = lan.on("h1", Child.java(PooledJmsTest.class));
        Child publisher = lan.on("h2", Peer.command(Lan.URL))) {
      listener.awaitText("listening");
      Peer.order(publisher, "send t before");

      lan.setLink("h1", false);
      publisher.tell("send t during");
      await().during(Duration.ofSeconds(1)).until(() -> !publisher.out().contains("during"));
      lan.setLink("h1", true);
      Peer.order(publisher, "send t after");

      assertThat(listener.awaitText("heard 3").out()).doesNotContain("fault");
    }
  }

  @Test
  void aFatalFaultCallsTheExceptionListenerOnceAndItCanClose() throws Exception {

    try (Child earlier = new Child(Peer.command(url));
        Connection bystander = factory.createConnection()) {
      Peer.order(earlier, "id billing");
      earlier.setPaused(true);
      factory.setUrl(url + "?clientId=billing");
      Connection connection =
          await()
              .atMost(Duration.ofSeconds(30))
              .ignoreException(InvalidClientIDException.class)
              .until(pool::createConnection, Objects::nonNull);
      connection.setExceptionListener(fault -> {
        try {
          connection.close();
          pool.clear();
          faults.add(fault);
        } catch (JMSException e) {
          faults.add(e);
        }
      });

      earlier.setPaused(false);

      assertThat((Throwable) faults.poll(20, SECONDS))
          .isInstanceOf(InvalidClientIDException.class)
          .hasMessageContaining("taken first");
      Peer.order(earlier, "close");
      pool.createConnection().createSession().close();
      bystander.createSession().close();
      assertThat(faults).isEmpty();
      assertThat(earlier.out()).doesNotContain("fault");
    }
  }
}
