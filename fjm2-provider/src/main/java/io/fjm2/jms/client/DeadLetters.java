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

  static void setAside(Fjm2Session session, Envelope envelope) {
    Fjm2Message message = Messages.received(envelope, session);
    LOG.warn(
        "Setting aside {} after {} deliveries (option maxRedeliveries); subscribe to {} to get such messages.",
        message,
        envelope.redeliveries(),
        TOPIC);
    session.connection.bus.counters().increment(Counter.POISON_MESSAGES);
    if (envelope.topic().equals(TOPIC.address())) {
      return;
    }
    try {
      message.annotate("JMS_FJM2_OriginalDestination", envelope.topic());
      message.annotate(
          "JMS_FJM2_OriginalMessageID", Head.messageId(envelope.origin(), envelope.id()));
      session.sender().sendAside(TOPIC, message);
    } catch (JMSException e) {
      LOG.warn("{} could not be published on {}: {}", message, TOPIC, e.getMessage());
    }
  }
}
