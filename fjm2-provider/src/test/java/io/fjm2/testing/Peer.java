package io.fjm2.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.Fjm2ConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Another JVM in a test's domain, driven by lines on its standard input. It answers each with
 * "done" and the line, and prints what its listeners hear.
 */
public final class Peer {
  private final Connection connection;
  private @Nullable Session session;
  private @Nullable MessageConsumer consumer;

  private Peer(Connection connection) {
    this.connection = connection;
  }

  public static List<String> command(String url) {
    return Child.java(Peer.class, url);
  }

  /** Gives an order, and waits until it is carried out. */
  public static void order(Child peer, String line) throws IOException {
    peer.tell(line);
    peer.awaitText("done " + line + "\n");
  }

  /** Returns at the end of the input, leaving the connection as it is. */
  public static void main(String[] args) throws Exception {
    Peer peer = new Peer(new Fjm2ConnectionFactory(args[0]).createConnection());
    peer.connection.setExceptionListener(fault -> System.out.println("fault " + fault));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      peer.obey(line.split(" ", -1));
      System.out.println("done " + line);
    }
    System.out.println("main returns");
  }

  private void obey(String[] words) throws JMSException {
    switch (words[0]) {
      case "id" -> connection.setClientID(words[1]);
      case "start" -> connection.start();
      case "close" -> connection.close();
      case "send" ->
          session()
              .createProducer(session().createTopic(words[1]))
              .send(session().createTextMessage(words[2]));
      case "temporary" -> {
        TemporaryQueue queue = session().createTemporaryQueue();
        connection.createSession().createConsumer(queue).setMessageListener(this::print);
        System.out.println(queue.getQueueName());
      }
      case "ask" -> {
        consumer = session().createConsumer(session().createQueue(words[1]));
        consumer.receiveNoWait();
      }
      case "enqueue" ->
          session()
              .createProducer(session().createQueue(words[1]))
              .send(session().createTextMessage(words[2]));
      case "poll" -> System.out.println(consumer.receiveNoWait() == null ? "nothing" : "a message");
      case "take" -> print(consumer.receive());
      case "listen" ->
          connection
              .createSession()
              .createConsumer(session().createTopic(words[1]))
              .setMessageListener(this::print);
      default -> throw new IllegalArgumentException(words[0]);
    }
  }

  private Session session() throws JMSException {
    if (session == null) {
      session = connection.createSession();
    }
    return session;
  }

  private void print(Message message) {
    try {
      String text = message.getBody(String.class);
      System.out.println("heard " + text);
      if (text.equals("goodbye")) {
        connection.close();
      }
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }
}
