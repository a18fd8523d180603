package io.fjm2;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.awaitility.Awaitility.await;

import io.fjm2.testing.Urls;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A private in-JVM domain with a started connection, a session, a topic and a producer. */
abstract class JmsFixture {
  static final long PATIENCE_MS = 10_000;

  final String url = newUrl();
  private final List<Fjm2ConnectionFactory> factories = new ArrayList<>();
  Fjm2ConnectionFactory factory;
  Connection connection;
  Session session;
  Topic topic;
  MessageProducer producer;

  interface Handler {
    void onMessage(Message message) throws Exception;
  }

  /** Returns a private domain's URL, which may have options. */
  String newUrl() {
    return Urls.vm();
  }

  /** Returns once all that {@link #producer} has sent has arrived. */
  void awaitArrival() throws JMSException {}

  @BeforeEach
  final void open() throws JMSException {
    factory = factory("");
    connection = factory.createConnection();
    connection.start();
    session = connection.createSession();
    topic = session.createTopic("prices.usd");
    producer = session.createProducer(topic);
  }

  @AfterEach
  final void closeFactories() throws JMSException {
    for (Fjm2ConnectionFactory each : factories) {
      each.close();
    }
  }

  final Fjm2ConnectionFactory factory(String options) {
    factories.add(new Fjm2ConnectionFactory(url + (url.contains("?") ? "&" : "?") + options));
    return factories.get(factories.size() - 1);
  }

  /** Returns another started connection to the domain. */
  final Connection connect(String options) throws JMSException {
    Connection other = factory(options).createConnection();
    other.start();
    return other;
  }

  final void send(String... texts) throws JMSException {
    for (String text : texts) {
      producer.send(session.createTextMessage(text));
    }
  }

  final <M extends Message> M roundTrip(M message) throws JMSException {
    try (MessageConsumer consumer = session.createConsumer(topic)) {
      producer.send(message);
      @SuppressWarnings("unchecked")
      M received = (M) next(consumer);
      return received;
    }
  }

  static Message next(MessageConsumer consumer) throws JMSException {
    return Objects.requireNonNull(consumer.receive(PATIENCE_MS), "no message came");
  }

  static String nextText(MessageConsumer consumer) throws JMSException {
    return next(consumer).getBody(String.class);
  }

  /** A topic's consumers in the sender's JVM have a message by the time that its send returns. */
  final List<String> drain(MessageConsumer consumer) throws JMSException {
    awaitArrival();
    List<String> texts = new ArrayList<>();
    for (Message message = consumer.receiveNoWait();
        message != null;
        message = consumer.receiveNoWait()) {
      texts.add(message.getBody(String.class));
    }
    return texts;
  }

  static MessageListener listener(Handler handler) {
    return message -> {
      try {
        handler.onMessage(message);
      } catch (Exception e) {
        throw new RuntimeException(e);
      }
    };
  }

  static <T> T take(BlockingQueue<T> queue) throws InterruptedException {
    return Objects.requireNonNull(queue.poll(PATIENCE_MS, MILLISECONDS), "nothing came");
  }

  /** Starts a call on a thread of its own, and returns once it is waiting or done. */
  static <T> Future<T> blockedIn(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Thread thread = new Thread(task);
    thread.start();
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> thread.getState() != Thread.State.RUNNABLE);
    return task;
  }
}
