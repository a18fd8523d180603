package io.fjm2;

import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;
import static jakarta.jms.Session.SESSION_TRANSACTED;

import io.fjm2.api.Fjm2Url;
import io.fjm2.store.Store;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The processes of {@link CrashTest}. They log each event in one unbuffered write, as a number: the
 * message's, doubled, plus one if it is marked redelivered. All end with their standard input.
 */
final class CrashLoad {
  /** Every message that is sent to the first is relayed to the second, in a transaction. */
  static final String RELAY_IN = "in";

  static final List<String> DESTINATIONS = List.of("queue", "topic", "relayed");
  static final int COMMIT_SIZE = 10;

  private final Connection connection;
  private final Path logs;

  private interface Step {
    void run() throws Exception;
  }

  private CrashLoad(Connection connection, Path logs) {
    this.connection = connection;
    this.logs = logs;
  }

  /** Takes a role, the URL, a folder, and the round. */
  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    Path folder = Path.of(args[2]);
    if (args[0].equals("store")) {
      Store.start(Fjm2Url.parse(args[1]), folder.resolve("store"));
    } else if (args[0].equals("producer")) {
      new CrashLoad(new Fjm2ConnectionFactory(args[1]).createConnection(), folder)
          .produce(Long.parseLong(args[3]));
    } else {
      new CrashLoad(new Fjm2ConnectionFactory(args[1] + "&clientId=c").createConnection(), folder)
          .consume();
    }
    System.out.println("ready");
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }

  private void produce(long round) throws Exception {
    long first = round * 1_000_000_000L;
    Session one = connection.createSession();
    MessageProducer synchronous = one.createProducer(one.createQueue("queue"));
    FileOutputStream queueLog = log("queue.sent");
    AtomicLong singles = new AtomicLong(first);
    repeat(() -> {
      Message message = message(one, singles.getAndIncrement());
      synchronous.send(message);
      write(queueLog, message);
    });

    Session two = connection.createSession();
    MessageProducer pipelined = two.createProducer(two.createTopic("topic"));
    FileOutputStream topicLog = log("topic.sent");
    AtomicLong published = new AtomicLong(first);
    Semaphore window = new Semaphore(16);
    CompletionListener listener =
        new CompletionListener() {
          @Override
          public void onCompletion(Message message) {
            write(topicLog, message);
            window.release();
          }

          @Override
          public void onException(Message message, Exception failure) {
            Thread.getDefaultUncaughtExceptionHandler()
                .uncaughtException(Thread.currentThread(), failure);
          }
        };
    repeat(() -> {
      window.acquire();
      pipelined.send(message(two, published.getAndIncrement()), listener);
    });

    Session three = connection.createSession(SESSION_TRANSACTED);
    MessageProducer transacted = three.createProducer(three.createQueue(RELAY_IN));
    FileOutputStream relayLog = log("relayed.sent");
    AtomicLong committed = new AtomicLong(first);
    repeat(() -> {
      List<Message> batch = new ArrayList<>();
      while (batch.size() < COMMIT_SIZE) {
        batch.add(message(three, committed.getAndIncrement()));
        transacted.send(batch.get(batch.size() - 1));
      }
      three.commit();
      batch.forEach(message -> write(relayLog, message));
    });
  }

  private void consume() throws Exception {
    connection.start();
    Session one = connection.createSession();
    FileOutputStream topicLog = log("topic.got");
    one.createDurableSubscriber(one.createTopic("topic"), "s")
        .setMessageListener(message -> write(topicLog, message));

    Session two = connection.createSession(CLIENT_ACKNOWLEDGE);
    MessageConsumer acknowledging = two.createConsumer(two.createQueue("queue"));
    FileOutputStream queueLog = log("queue.got");
    repeat(() -> {
      Message message = acknowledging.receive();
      write(queueLog, message);
      if (message.getLongProperty("n") % 7 == 0) {
        message.acknowledge();
      }
    });

    Session three = connection.createSession(SESSION_TRANSACTED);
    MessageConsumer in = three.createConsumer(three.createQueue(RELAY_IN));
    MessageProducer out = three.createProducer(three.createQueue("relayed"));
    repeat(() -> {
      out.send(in.receive());
      for (int more = 0; more < 30; more++) {
        Message message = in.receiveNoWait();
        if (message == null) {
          break;
        }
        out.send(message);
      }
      try {
        three.commit();
      } catch (TransactionRolledBackException expected) {
        // Its messages come again.
      }
    });

    Session four = connection.createSession();
    FileOutputStream relayLog = log("relayed.got");
    four.createConsumer(four.createQueue("relayed"))
        .setMessageListener(message -> write(relayLog, message));
  }

  private static Message message(Session session, long number) throws JMSException {
    Message message = session.createTextMessage("x".repeat((int) (number % 1000)));
    message.setLongProperty("n", number);
    return message;
  }

  private FileOutputStream log(String name) throws IOException {
    return new FileOutputStream(logs.resolve(name).toFile(), true);
  }

  private static void write(FileOutputStream log, Message message) {
    try {
      long event = 2 * message.getLongProperty("n") + (message.getJMSRedelivered() ? 1 : 0);
      log.write(ByteBuffer.allocate(Long.BYTES).putLong(event).array());
    } catch (IOException | JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void repeat(Step step) {
    new Thread(
            () -> {
              try {
                while (true) {
                  step.run();
                }
              } catch (Exception e) {
                throw new IllegalStateException(e);
              }
            })
        .start();
  }
}
