package io.fjm2.cli;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "pub",
    description =
        "Sends each line of standard input as a TextMessage, and exits once all have arrived.")
final class Pub implements Callable<Integer> {
  @Mixin private final UrlOption url = new UrlOption();
  @Mixin private final DestinationArgument destination = new DestinationArgument();

  @Option(
      names = {"-p", "--property"},
      paramLabel = "NAME[:TYPE]=VALUE",
      converter = PropertyConverter.class,
      description =
          "A property for every message. TYPE is string (the default), boolean, int, long or double.")
  private List<Property> properties = new ArrayList<>();

  @Option(names = "--priority", paramLabel = "0-9", description = "Default: ${DEFAULT-VALUE}.")
  private int priority = Message.DEFAULT_PRIORITY;

  @Option(
      names = {"--ttl", "--time-to-live"},
      paramLabel = "MS",
      converter = NonNegative.class,
      description = "Milliseconds until a message expires. Default: never.")
  private long timeToLiveMs;

  @Option(
      names = "--persistent",
      description =
          "Send PERSISTENT messages, which a durable domain's store has on disk when pub exits.")
  private boolean persistent;

  record Property(String name, Object value) {}

  static final class PropertyConverter implements ITypeConverter<Property> {
    private static final Pattern FORM =
        Pattern.compile("(?s)\\s*([^:=\\s]+)\\s*(?::\\s*(\\w+)\\s*)?=(.*)");

    @Override
    public Property convert(String text) {
      Matcher parts = FORM.matcher(text);
      if (!parts.matches()) {
        throw new TypeConversionException("write NAME=VALUE or NAME:TYPE=VALUE");
      }
      String type = Objects.requireNonNullElse(parts.group(2), "string").toLowerCase(Locale.ROOT);
      try {
        return new Property(parts.group(1), parse(type, parts.group(3)));
      } catch (NumberFormatException e) {
        throw new TypeConversionException("'" + parts.group(3) + "' is not of type " + type);
      }
    }

    private static Object parse(String type, String value) {
      return switch (type) {
        case "string" -> value;
        case "int" -> Integer.valueOf(value.strip());
        case "long" -> Long.valueOf(value.strip());
        case "double" -> Double.valueOf(value);
        case "boolean" ->
            switch (value.strip().toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new TypeConversionException("a boolean is true or false");
            };
        default ->
            throw new TypeConversionException(
                "the types are string, boolean, int, long and double");
      };
    }
  }

  @Override
  public Integer call() throws JMSException, IOException {
    Outcome outcome = new Outcome();
    // Closing waits until the messages have arrived, and throws if they have not.
    try (Connection connection = url.newFactory().createConnection()) {
      Session session = connection.createSession();
      MessageProducer producer = session.createProducer(destination.resolve(session));
      producer.setDeliveryMode(persistent ? PERSISTENT : NON_PERSISTENT);
      producer.setPriority(priority);
      producer.setTimeToLive(timeToLiveMs);
      TextMessage message = newMessage(session);
      Lines lines = new Lines(System.in, Fjm2Url.parse(url.text).get(Options.MAX_MESSAGE_SIZE));
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (persistent) {
          // The sends overlap their waits, so each needs a message of its own.
          message = newMessage(session);
          message.setText(line);
          producer.send(message, outcome);
          outcome.check();
        } else {
          message.setText(line);
          producer.send(message);
        }
      }
    }
    outcome.check();
    return 0;
  }

  private TextMessage newMessage(Session session) throws JMSException {
    TextMessage message = session.createTextMessage();
    for (Property property : properties) {
      message.setObjectProperty(property.name(), property.value());
    }
    return message;
  }

  /** Keeps the first failure of the PERSISTENT sends. */
  private static final class Outcome implements CompletionListener {
    private long confirmed;
    private volatile @Nullable IOException failure;

    @Override
    public void onCompletion(Message message) {
      confirmed++;
    }

    @Override
    public void onException(Message message, Exception cause) {
      if (failure == null) {
        failure = new IOException("Line " + (confirmed + 1) + ": " + cause.getMessage(), cause);
      }
    }

    void check() throws IOException {
      if (failure != null) {
        throw failure;
      }
    }
  }
}
