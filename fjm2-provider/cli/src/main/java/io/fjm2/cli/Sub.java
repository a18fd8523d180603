package io.fjm2.cli;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static jakarta.jms.Session.CLIENT_ACKNOWLEDGE;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sub",
    description =
        "Writes 'ready' to standard error once subscribed, then each body as a line on standard output.")
final class Sub implements Callable<Integer> {
  private static final int ACKNOWLEDGE_EVERY = 1000;

  @Mixin private final UrlOption url = new UrlOption();
  @Mixin private final DestinationArgument destination = new DestinationArgument();

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      converter = NonNegative.class,
      description = "Exit after this many messages.")
  private long count = Long.MAX_VALUE;

  @Option(
      names = {"-s", "--selector"},
      paramLabel = "SELECTOR",
      description = "A JMS selector, such as \"region = 'eu' AND price > 10\".")
  private String selector = "";

  @Option(
      names = "--json",
      description = "Write each message, with its headers and properties, as one line of JSON.")
  private boolean json;

  @Option(
      names = "--durable",
      paramLabel = "NAME",
      description = "Use the durable subscription of this name, and make it if there is none.")
  private @Nullable String durable;

  @Override
  public Integer call() throws JMSException, IOException {
    // System.out would hide a failed write, and so a closed pipe would never end the command.
    try (Connection connection = url.newFactory().createConnection();
        OutputStream out =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16)) {
      Destination source = destination.resolve(connection.createSession());
      // What the store keeps is acknowledged only once it has been written out.
      boolean kept = durable != null || source instanceof Queue;
      Session session = connection.createSession(kept ? CLIENT_ACKNOWLEDGE : AUTO_ACKNOWLEDGE);
      MessageConsumer consumer = subscribe(session, source, connection.getClientID() != null);
      connection.start();
      System.err.println("ready");
      MessagePrinter printer = new MessagePrinter(out, json);
      Message last = null;
      for (long printed = 0; printed < count; printed++) {
        if (kept && printed % ACKNOWLEDGE_EVERY == 0) {
          settle(out, last);
        }
        Message message = consumer.receiveNoWait();
        if (message == null) {
          settle(out, last);
          message = consumer.receive();
        }
        if (message == null) {
          break;
        }
        printer.print(message);
        last = kept ? message : null;
      }
      settle(out, last);
    }
    return 0;
  }

  private MessageConsumer subscribe(Session session, Destination source, boolean hasClientId)
      throws JMSException {
    if (durable == null) {
      return session.createConsumer(source, selector);
    }
    if (!(source instanceof Topic topic)) {
      throw new JMSException("A queue keeps its messages anyway: leave out --durable.");
    }
    return hasClientId
        ? session.createDurableConsumer(topic, durable, selector, false)
        : session.createSharedDurableConsumer(topic, durable, selector);
  }

  private static void settle(OutputStream out, @Nullable Message last)
      throws IOException, JMSException {
    out.flush();
    if (last != null) {
      last.acknowledge();
    }
  }
}
