package io.fjm2.cli;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Publishes to two subscriber processes on this host, and shows rate, latency and repairs.")
final class Demo implements Callable<Integer> {
  static final int MESSAGE_BYTES = 100;

  private static final int SUBSCRIBERS = 2;
  private static final int SENDS_PER_CLOCK_READ = 1000;
  private static final long PATIENCE_MS = 30_000;
  private static final long SECOND_NS = SECONDS.toNanos(1);

  @Mixin private final UrlOption url = new UrlOption();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      converter = NonNegative.class,
      description = "How long to publish flat out. Default: ${DEFAULT-VALUE}.")
  private long seconds = 5;

  @Override
  public Integer call() throws JMSException, IOException {
    Fjm2ConnectionFactory factory = url.newFactory();
    List<Process> subscribers = new ArrayList<>();
    try (Connection connection = factory.createConnection()) {
      if (Fjm2Url.parse(url.text).reach() == Fjm2Url.Reach.VM) {
        throw new JMSException("fjm2://vm reaches no other process: use " + Fjm2Url.DEFAULT + ".");
      }
      Run run = new Run(connection.createSession());
      connection.start();
      System.out.printf(
          "One publisher and %d subscriber processes on %s (%s), %d-byte messages%n",
          SUBSCRIBERS, url.text, factory.transport(), MESSAGE_BYTES);
      for (int i = 0; i < SUBSCRIBERS; i++) {
        subscribers.add(startSubscriber(run.topic.getTopicName()));
      }
      run.awaitAnswers();
      run.showRate(seconds);
      run.showLatency();
      Counters counters = factory.counters();
      System.out.printf(
          "repairs     %,d of %,d packets were sent again%n",
          counters.get(Counter.REPAIRS_SENT), counters.get(Counter.DATA_SENT));
      stop(subscribers);
    } finally {
      subscribers.forEach(Process::destroy);
    }
    return 0;
  }

  private Process startSubscriber(String topic) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            DemoSubscriber.NAME,
            "--url=" + url.text,
            topic)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static void stop(List<Process> subscribers) throws IOException {
    for (Process subscriber : subscribers) {
      subscriber.getOutputStream().close();
    }
    subscribers.forEach(subscriber ->
        subscriber.onExit().completeOnTimeout(subscriber, PATIENCE_MS, MILLISECONDS).join());
  }

  /**
   * The publisher's side. Subscribers answer a question with how many messages they got in order.
   */
  private static final class Run {
    final Topic topic;
    private final Session session;
    private final MessageProducer producer;
    private final MessageConsumer answers;
    private final byte[] padding = new byte[MESSAGE_BYTES - Long.BYTES];
    private long sent;

    Run(Session session) throws JMSException {
      this.session = session;
      topic = session.createTopic("fjm2.demo." + UUID.randomUUID());
      producer = session.createProducer(topic);
      producer.setDeliveryMode(NON_PERSISTENT);
      answers =
          session.createConsumer(
              session.createTopic(topic.getTopicName() + DemoSubscriber.ANSWERS));
    }

    void showRate(long seconds) throws JMSException {
      for (long second = 1; second <= seconds; second++) {
        long start = System.nanoTime();
        long before = sent;
        while (System.nanoTime() - start < SECOND_NS) {
          sendSome();
        }
        ask();
        double rate = (double) (sent - before) * SECOND_NS / (System.nanoTime() - start);
        System.out.printf("rate        %,.0f messages/s at each subscriber%n", rate);
      }
      System.out.printf("delivered   all %,d messages to each, once and in order%n", sent);
    }

    private void sendSome() throws JMSException {
      for (int i = 0; i < SENDS_PER_CLOCK_READ; i++) {
        BytesMessage message = session.createBytesMessage();
        message.writeLong(sent++);
        message.writeBytes(padding);
        producer.send(message);
      }
    }

    /** The first second only warms the code up. */
    void showLatency() throws JMSException {
      Histogram roundTrips = new Histogram(2);
      for (int second = 0; second < 2; second++) {
        roundTrips.reset();
        for (long start = System.nanoTime(); System.nanoTime() - start < SECOND_NS; ) {
          long asked = System.nanoTime();
          ask();
          roundTrips.recordValue(NANOSECONDS.toMicros(System.nanoTime() - asked));
        }
      }
      System.out.printf(
          "latency     %,d us median, %,d us at the 99th percentile, there and back to both%n",
          roundTrips.getValueAtPercentile(50), roundTrips.getValueAtPercentile(99));
    }

    private void ask() throws JMSException {
      producer.send(session.createMessage());
      awaitAnswers();
    }

    void awaitAnswers() throws JMSException {
      for (int i = 0; i < SUBSCRIBERS; i++) {
        if (!(answers.receive(PATIENCE_MS) instanceof BytesMessage answer)) {
          throw new JMSException(
              "A subscriber did not answer: check that a firewall does not drop multicast.");
        }
        long inOrder = answer.readLong();
        if (inOrder != sent) {
          throw new JMSException(
              "A subscriber got only " + inOrder + " of " + sent + " messages in order.");
        }
      }
    }
  }
}
