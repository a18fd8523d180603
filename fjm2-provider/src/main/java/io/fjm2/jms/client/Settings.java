package io.fjm2.jms.client;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.jms.Errors;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.ObjectPolicy;
import jakarta.jms.JMSException;
import java.time.Duration;

/** A URL, with the options that the JMS layer uses read once. */
public record Settings(
    Fjm2Url url,
    String clientId,
    boolean durable,
    boolean asyncSend,
    boolean closeInListener,
    Duration sendTimeout,
    int maxMessageSize,
    int maxRedeliveries,
    int maxUnacknowledged,
    ObjectPolicy objectPolicy) {

  /** Refuses what needs a store, in a domain that has none. */
  void requireStore(String features) throws JMSException {
    if (!durable) {
      throw Errors.needsStore(features);
    }
  }

  /** Refuses a queue, in a domain that has no store. */
  void checkUsable(Fjm2Destination destination) throws JMSException {
    if (destination.needsStore()) {
      requireStore("Queues");
    }
  }

  public static Settings parse(String text) throws JMSException {
    try {
      Fjm2Url url = Fjm2Url.parse(text);
      return new Settings(
          url,
          url.get(Options.CLIENT_ID),
          url.isDurable(),
          url.get(Options.ASYNC_SEND),
          url.get(Options.CLOSE_IN_LISTENER),
          url.get(Options.SEND_TIMEOUT),
          url.get(Options.MAX_MESSAGE_SIZE),
          url.get(Options.MAX_REDELIVERIES),
          url.get(Options.MAX_UNACKNOWLEDGED),
          new ObjectPolicy(url.get(Options.TRUSTED_PACKAGES), url.get(Options.MAX_OBJECT_DEPTH)));
    } catch (IllegalArgumentException e) {
      throw Errors.causedBy(new JMSException(e.getMessage(), "BAD_URL"), e);
    }
  }
}
