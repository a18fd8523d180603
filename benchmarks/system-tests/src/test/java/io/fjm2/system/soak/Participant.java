package io.fjm2.system.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.system.soak.Entry.Kind;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** An application that sends and consumes every {@link Flow}, through JMS alone. */
public final class Participant {
  static final List<String> HOSTS = List.of("a1", "b1", "b2", "c1");

  /** The consumer of the host's durable subscription; the others go by their flow's name. */
  static final String DURABLE = "DURABLE";

  private static final long STUCK_MS = 40_000;
  private static final long BEHIND_MS = 5000;
  private static final int ACKNOWLEDGE_EVERY = 8;

  private final String life;
  private final Log log;
  private final Connection connection;
  private final List<Thread> publishers = new ArrayList<>();

  /** For each host, when the newest of its messages that came by the store was sent. */
  private final Map<String, Long> newestMs = new ConcurrentHashMap<>();

  private volatile CountDownLatch stall = new CountDownLatch(0);
  private volatile long lastDurableAtMs;
  private volatile boolean sending = true;

  private Participant(String life, Log log, Connection connection) {
    this.life = life;
    this.log = log;
    this.connection = connection;
  }

  /** Takes FOLDER LIFE URL, and commands on its input, each of which it repeats once done. */
  public static void main(String[] arguments) throws Exception {
    Log log = new Log(Path.of(arguments[0]), arguments[1]);
    long closingAtMs = 0;
    try (Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(arguments[2])) {
      factory.setLossListener(event ->
          log.write(
              Kind.LOSS, event.publisher().split("@")[0], event.topic(), event.count().orElse(-1)));
      Participant participant = new Participant(arguments[1], log, factory.createConnection());
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        participant.obey(line.split(" "));
        System.out.println("done: " + line + ".");
      }
      closingAtMs = Entry.nowMs();
    } catch (JMSException e) {
      if (!"UNCONFIRMED".equals(e.getErrorCode())) {
        throw e;
      }
      log.write(Kind.UNCONFIRMED, closingAtMs, e.getMessage());
    }
  }

  static String hostOf(String life) {
    return life.substring(0, life.indexOf('.'));
  }

  private void obey(String[] command) throws Exception {
    switch (command[0]) {
      case "subscribe" -> subscribe();
      case "publish" -> Arrays.stream(Flow.values()).forEach(flow -> spawn(() -> publish(flow)));
      case "stall" -> stall = new CountDownLatch(1);
      case "resume" -> stall.countDown();
      case "hear" -> awaitAllSince(Long.parseLong(command[1]));
      case "finish" -> {
        sending = false;
        for (Thread publisher : publishers) {
          publisher.join();
        }
      }
      default -> throw new IllegalArgumentException(command[0]);
    }
  }

  private void subscribe() throws JMSException {
    connection.setExceptionListener(fault -> log.write(Kind.ERROR, fault));
    for (Flow flow : Flow.values()) {
      boolean stored = flow == Flow.WORK;
      Session session =
          connection.createSession(stored ? Session.CLIENT_ACKNOWLEDGE : Session.AUTO_ACKNOWLEDGE);
      listen(session.createConsumer(destination(session, flow)), flow.name(), flow, stored);
    }
    Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
    listen(
        session.createSharedDurableConsumer(
            session.createTopic(Flow.SURE.destination()), hostOf(life)),
        DURABLE,
        Flow.SURE,
        true);
    log.write(Kind.SUBSCRIBED);
    connection.start();
  }

  private void listen(MessageConsumer consumer, String name, Flow flow, boolean stored)
      throws JMSException {
    consumer.setMessageListener(message -> {
      try {
        consume(message, name, flow, stored);
      } catch (JMSException | InterruptedException | RuntimeException e) {
        log.write(Kind.ERROR, name, e);
      }
    });
  }

  private void consume(Message message, String name, Flow flow, boolean stored)
      throws JMSException, InterruptedException {
    if (flow == Flow.SLOW) {
      stall.await();
    }
    String from = message.getStringProperty("life");
    int number = message.getIntProperty("number");
    if (!Arrays.equals(message.getBody(byte[].class), flow.body(from, number))) {
      log.write(Kind.ERROR, name, from, number, "is damaged");
    }
    log.write(Kind.GOT, name, from, number, message.getJMSRedelivered());
    long sentAtMs = message.getLongProperty("atMs");
    if (name.equals(DURABLE)) {
      lastDurableAtMs = Entry.nowMs();
      newestMs.merge(hostOf(from), sentAtMs, Math::max);
    }
    // A round trip for each message is slower than the publishers, over a lossy WAN.
    boolean behind = Entry.nowMs() - sentAtMs > BEHIND_MS;
    if (stored && (!behind || number % ACKNOWLEDGE_EVERY == 0)) {
      try {
        message.acknowledge();
        log.write(Kind.ACKNOWLEDGED, name, from, number);
      } catch (JMSException storeIsAway) {
        // The message may come again.
      }
    }
  }

  private Void publish(Flow flow) throws JMSException, InterruptedException {
    Session session = connection.createSession(flow.parts > 1, Session.AUTO_ACKNOWLEDGE);
    MessageProducer producer = session.createProducer(destination(session, flow));
    boolean persistent = flow != Flow.FAST && flow != Flow.SLOW;
    producer.setDeliveryMode(persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
    for (int first = 0; sending; first += flow.parts) {
      int[] numbers = IntStream.range(first, first + flow.parts).toArray();
      note(Kind.TRIED, flow, numbers);
      try {
        for (int number : numbers) {
          BytesMessage message = session.createBytesMessage();
          message.setStringProperty("life", life);
          message.setIntProperty("number", number);
          message.setLongProperty("atMs", Entry.nowMs());
          message.writeBytes(flow.body(life, number));
          producer.send(message);
        }
        if (session.getTransacted()) {
          session.commit();
        }
        note(Kind.SENT, flow, numbers);
      } catch (ResourceAllocationException | TransactionRolledBackException e) {
        note(Kind.REFUSED, flow, numbers);
      } catch (JMSException e) {
        if ("UNAVAILABLE".equals(e.getErrorCode())) {
          note(Kind.REFUSED, flow, numbers);
        } else if (!List.of("IN_DOUBT", "COMMITTED").contains("" + e.getErrorCode())) {
          throw e;
        }
      }
      Thread.sleep(1000 / flow.perSecond);
    }
    return null;
  }

  private void note(Kind kind, Flow flow, int[] numbers) {
    IntStream.of(numbers).forEach(number -> log.write(kind, flow, number));
  }

  /** A backlog may take long, but must keep moving. */
  private void awaitAllSince(long sinceMs) throws InterruptedException {
    long askedAtMs = Entry.nowMs();
    while (!HOSTS.stream().allMatch(host -> newestMs.getOrDefault(host, 0L) >= sinceMs)) {
      if (Entry.nowMs() - Math.max(askedAtMs, lastDurableAtMs) > STUCK_MS) {
        throw new AssertionError(life + " is stuck before " + sinceMs + ", at " + newestMs);
      }
      Thread.sleep(20);
    }
  }

  private void spawn(Callable<?> work) {
    Thread thread =
        new Thread(() -> {
          try {
            work.call();
          } catch (Exception e) {
            log.write(Kind.ERROR, e);
          }
        });
    publishers.add(thread);
    thread.start();
  }

  private static Destination destination(Session session, Flow flow) throws JMSException {
    return flow == Flow.WORK
        ? session.createQueue(flow.destination())
        : session.createTopic(flow.destination());
  }
}
