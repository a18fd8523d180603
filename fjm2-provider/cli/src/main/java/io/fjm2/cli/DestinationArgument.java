package io.fjm2.cli;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import picocli.CommandLine.Parameters;

/** The DEST of {@code pub} and {@code sub}. */
final class DestinationArgument {
  @Parameters(
      paramLabel = "DEST",
      description =
          "A topic, such as prices.usd, or queue:NAME; sub also takes the wildcards * and >.")
  private String text = "";

  Destination resolve(Session session) throws JMSException {
    return text.startsWith("queue:")
        ? session.createQueue(text.substring("queue:".length()))
        : session.createTopic(text.replaceFirst("^topic:", ""));
  }
}
