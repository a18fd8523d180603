package io.fjm2.cli;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sub",
    description =
        "Writes 'ready' to standard error once subscribed, then each body as a line on standard output.")
final class Sub implements Callable<Integer> {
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

  @Override
  public Integer call() throws JMSException, IOException {
    // System.out would hide a failed write, and so a closed pipe would never end the command.
    try (Connection connection = url.newFactory().createConnection();
        OutputStream out =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16)) {
      Session session = connection.createSession();
      MessageConsumer consumer = session.createConsumer(destination.resolve(session), selector);
      connection.start();
      System.err.println("ready");
      MessagePrinter printer = new MessagePrinter(out, json);
      for (long printed = 0; printed < count; printed++) {
        Message message = consumer.receiveNoWait();
        if (message == null) {
          out.flush();
          message = consumer.receive();
        }
        if (message == null) {
          break;
        }
        printer.print(message);
      }
    }
    return 0;
  }
}
