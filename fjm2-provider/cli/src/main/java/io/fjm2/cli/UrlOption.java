package io.fjm2.cli;

import io.fjm2.Fjm2ConnectionFactory;
import io.fjm2.api.Fjm2Url;
import jakarta.jms.JMSException;
import picocli.CommandLine.Option;

/** The {@code --url} that every command takes. */
final class UrlOption {
  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The domain, such as fjm2://239.255.70.2 for the LAN. Default: ${DEFAULT-VALUE}, this host only.")
  String text = Fjm2Url.DEFAULT;

  /** The factory closes on exit, Ctrl-C included, so that peers get a goodbye and need not wait. */
  Fjm2ConnectionFactory newFactory() {
    Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(text);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> closeOnExit(factory)));
    return factory;
  }

  private static void closeOnExit(Fjm2ConnectionFactory factory) {
    try {
      factory.close();
    } catch (JMSException e) {
      System.err.println("fjm2: " + e.getMessage());
    }
  }
}
