package io.fjm2.jms.client;

import io.fjm2.api.Counter;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.Head;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Messages;
import jakarta.jms.JMSException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sets aside a message that a consumer keeps failing on, so that those behind it get their turn.
 */
final class DeadLetters {
  private static final Logger LOG = LoggerFactory.getLogger(DeadLetters.class);
  private static final Fjm2Destination TOPIC = Fjm2Destination.at(Fjm2Destination.DEAD_LETTERS);

  private DeadLetters() {}

  /** Publishes a message that the store does not hold. */
  static void publish(Fjm2Session session, Envelope envelope) {
    try {
      Fjm2Message letter = write(session, envelope, "the topic " + TOPIC);
      if (!envelope.topic().equals(TOPIC.address())) {
        session.sender().sendAside(TOPIC, letter);
      }
    } catch (JMSException e) {
      LOG.warn("The message could not be published on {}: {}", TOPIC, e.getMessage());
    }
  }

  /** Logs and counts a message, and returns it marked with where it came from. */
  static Fjm2Message write(Fjm2Session session, Envelope envelope, String place) {
    Fjm2Message message = Messages.received(envelope, session);
    LOG.warn(
        "Setting aside {} after {} deliveries (option maxRedeliveries); such messages go to {}.",
        message,
        envelope.redeliveries(),
        place);
    session.connection.bus.counters().increment(Counter.POISON_MESSAGES);
    try {
      message.annotate(
          "JMS_FJM2_OriginalDestination", Fjm2Destination.at(envelope.topic()).toString());
      message.annotate(
          "JMS_FJM2_OriginalMessageID", Head.messageId(envelope.origin(), envelope.id()));
    } catch (JMSException e) {
      LOG.warn("{} goes there unmarked: {}", message, e.getMessage());
    }
    return message;
  }
}
