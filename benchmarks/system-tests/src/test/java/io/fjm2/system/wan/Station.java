package io.fjm2.system.wan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.Fjm2ConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A JMS program that takes a URL and a name, and then commands on its input. It numbers what it
 * sends on each topic, and prints WRONG for a message that is damaged, repeated or out of order.
 */
public final class Station {
  private static final class Flow {
    long next;
    long received;
    long lastNs;
    long longestPauseMs;
  }

  private final String url;
  private final String name;
  private final Fjm2ConnectionFactory factory;
  private final Map<String, Flow> flows = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> sent = new ConcurrentHashMap<>();
  private final Map<String, CompletableFuture<Void>> pacers = new ConcurrentHashMap<>();
  private final AtomicLong lost = new AtomicLong();
  private volatile boolean halted;
  private volatile Destination lastReplyTo;

  private Station(String url, String name) {
    this.url = url;
    this.name = name;
    factory = new Fjm2ConnectionFactory(url);
    factory.setLossListener(event -> {
      lost.addAndGet(event.count().orElse(0));
      System.out.println("loss: " + event);
    });
  }

  public static void main(String[] args) throws Exception {
    Station station = new Station(args[0], args[1]);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    int number = 0;
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Object answer;
      try {
        answer = station.obey(line.split(" ", -1));
      } catch (JMSRuntimeException e) {
        answer = e;
      }
      System.out.printf("answer %d: %s%nend %1$d.%n", ++number, answer);
    }
    System.exit(0);
  }

  private Object obey(String[] words) throws Exception {
    String topic = words.length > 1 ? words[1] : "";
    return switch (words[0]) {
      case "sub" -> subscribe(topic);
      case "pub" -> publish(topic, Integer.parseInt(words[2]), Integer.parseInt(words[3]), 0);
      case "pace" -> pace(topic, Integer.parseInt(words[2]), Integer.parseInt(words[3]));
      case "halt" -> halt();
      case "sent" -> sent.get(topic);
      case "await" -> await(flow(topic, words[2]), Long.parseLong(words[3]));
      case "more" -> await(flow(topic, words[2]), flow(topic, words[2]).next + 100);
      case "pause" -> flow(topic, words[2]).longestPauseMs;
      case "lost" -> lost;
      case "serve" -> serve(topic);
      case "request" -> request(topic);
      case "reply" -> reply("again", factory);
      default -> throw new IllegalArgumentException(words[0]);
    };
  }

  private Flow flow(String topic, String from) {
    return flows.computeIfAbsent(topic + " " + from, unused -> new Flow());
  }

  private String subscribe(String topic) {
    JMSContext context = factory.createContext();
    context.createConsumer(context.createTopic(topic)).setMessageListener(this::check);
    return "ok";
  }

  private void check(Message message) {
    try {
      Flow flow =
          flow(
              ((jakarta.jms.Topic) message.getJMSDestination()).getTopicName(),
              message.getStringProperty("from"));
      long number = message.getLongProperty("number");
      byte[] body = message.getBody(byte[].class);
      synchronized (flow) {
        if (number < flow.next
            || !Arrays.equals(body, body(number, message.getIntProperty("size")))) {
          System.out.println("WRONG: " + number + " came when " + flow.next + " was due");
        }
        long nowNs = System.nanoTime();
        flow.longestPauseMs =
            flow.received++ == 0
                ? 0
                : Math.max(flow.longestPauseMs, (nowNs - flow.lastNs) / 1_000_000);
        flow.lastNs = nowNs;
        flow.next = number + 1;
        flow.notifyAll();
      }
    } catch (JMSException e) {
      System.out.println("WRONG: " + e);
    }
  }

  /** Returns how many are missing, once the one before {@code end} has come. */
  private static long await(Flow flow, long end) throws InterruptedException {
    synchronized (flow) {
      while (flow.next < end) {
        flow.wait();
      }
      return flow.next - flow.received;
    }
  }

  /** The last of a set number of messages is PERSISTENT. */
  private String publish(String topic, long count, int size, long gapNs) {
    AtomicLong numbers = sent.computeIfAbsent(topic, unused -> new AtomicLong());
    try (JMSContext context = factory.createContext()) {
      JMSProducer producer =
          context.createProducer().setProperty("from", name).setProperty("size", size);
      for (long i = 0; i < count && !(halted && gapNs > 0); i++) {
        BytesMessage message = context.createBytesMessage();
        message.writeBytes(body(numbers.get(), size));
        producer
            .setProperty("number", numbers.get())
            .setDeliveryMode(i == count - 1 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT)
            .send(context.createTopic(topic), message);
        numbers.incrementAndGet();
        LockSupport.parkNanos(gapNs);
      }
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
    return "ok";
  }

  private String pace(String topic, int perSecond, int size) {
    long count = 120L * perSecond;
    pacers.put(
        topic,
        CompletableFuture.runAsync(
            () -> publish(topic, count, size, 1_000_000_000 / perSecond),
            Executors.newSingleThreadExecutor()));
    return "ok";
  }

  private String halt() {
    halted = true;
    pacers.values().forEach(CompletableFuture::join);
    return "ok";
  }

  /** Replies from a node that has only just started: one option is enough to keep it apart. */
  private String serve(String topic) {
    JMSContext context = factory.createContext();
    context
        .createConsumer(context.createTopic(topic))
        .setMessageListener(request -> {
          try {
            lastReplyTo = request.getJMSReplyTo();
          } catch (JMSException e) {
            throw new IllegalStateException(e);
          }
          reply("reply from " + name, new Fjm2ConnectionFactory(url + "&repairShare=49"));
        });
    return "ok";
  }

  private String reply(String text, Fjm2ConnectionFactory from) {
    try (JMSContext context = from.createContext()) {
      context.createProducer().send(lastReplyTo, text);
    }
    return "ok";
  }

  /** The reply's destination outlives the session that made it, and ends with the connection. */
  private String request(String topic) {
    try (JMSContext context = factory.createContext()) {
      Destination replyTo;
      try (JMSContext session = context.createContext(JMSContext.AUTO_ACKNOWLEDGE)) {
        replyTo = session.createTemporaryQueue();
        session.createProducer().setJMSReplyTo(replyTo).send(session.createTopic(topic), "request");
      }
      return context.createConsumer(replyTo).receiveBody(String.class);
    }
  }

  private static byte[] body(long number, int size) {
    byte[] bytes = new byte[size];
    new SplittableRandom(number).nextBytes(bytes);
    return bytes;
  }
}
