package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.Head;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/** Turns envelopes, and other providers' messages, into ours. */
public final class Messages {
  // The values of Style.kind, which are part of the wire format.
  static final int BYTES = 0;
  static final int TEXT = 1;
  static final int NULL_TEXT = 2;
  static final int MAP = 3;
  static final int STREAM = 4;
  static final int OBJECT = 5;
  static final int NO_BODY = 6;

  /** One more than the highest {@link Fjm2Message#kind}. */
  public static final int KINDS = 7;

  private Messages() {}

  /** Wraps an envelope without reading it. A body of an unknown kind is offered as bytes. */
  public static Fjm2Message received(Envelope envelope, Receipt receipt) {
    return switch (envelope.style().kind()) {
      case TEXT, NULL_TEXT -> new Fjm2TextMessage(envelope, receipt);
      case MAP -> new Fjm2MapMessage(envelope, receipt);
      case STREAM -> new Fjm2StreamMessage(envelope, receipt);
      case OBJECT -> new Fjm2ObjectMessage(envelope, receipt);
      case NO_BODY -> new Fjm2Message(envelope, receipt);
      default -> new Fjm2BytesMessage(envelope, receipt);
    };
  }

  /** Copies another provider's message (JMS 3.12). */
  public static Fjm2Message copyOf(@Nullable Message foreign) throws JMSException {
    if (foreign == null) {
      throw new MessageFormatException("The message is null: create one with the session.");
    }
    Fjm2Message copy = copyBody(foreign);
    copyHead(foreign, copy);
    return copy;
  }

  /** Copies the properties, and those of the application's headers that are set. */
  public static void copyHead(Message from, Message to) throws JMSException {
    if (from instanceof Fjm2Message ours && ours.hasBinaryCorrelationId()) {
      to.setJMSCorrelationIDAsBytes(from.getJMSCorrelationIDAsBytes());
    } else if (from.getJMSCorrelationID() != null) {
      to.setJMSCorrelationID(from.getJMSCorrelationID());
    }
    if (from.getJMSType() != null) {
      to.setJMSType(from.getJMSType());
    }
    if (from.getJMSReplyTo() != null) {
      to.setJMSReplyTo(from.getJMSReplyTo());
    }
    for (Enumeration<?> names = from.getPropertyNames(); names.hasMoreElements(); ) {
      String name = (String) names.nextElement();
      if (!name.equals(Head.DELIVERY_COUNT)) {
        to.setObjectProperty(name, from.getObjectProperty(name));
      }
    }
  }

  /** Gives another provider's message the headers that the send gave its copy. */
  public static void copyStamp(Fjm2Message sent, Message foreign) throws JMSException {
    foreign.setJMSDestination(sent.getJMSDestination());
    foreign.setJMSDeliveryMode(sent.getJMSDeliveryMode());
    foreign.setJMSPriority(sent.getJMSPriority());
    foreign.setJMSMessageID(sent.getJMSMessageID());
    foreign.setJMSTimestamp(sent.getJMSTimestamp());
    foreign.setJMSExpiration(sent.getJMSExpiration());
    try {
      foreign.setJMSDeliveryTime(sent.getJMSDeliveryTime());
    } catch (AbstractMethodError | NoSuchMethodError ignored) {
      // A JMS 1.1 message has no such header.
    }
  }

  private static Fjm2Message copyBody(Message foreign) throws JMSException {
    if (foreign instanceof TextMessage text) {
      return new Fjm2TextMessage(text.getText());
    }
    if (foreign instanceof BytesMessage bytes) {
      return copyBytes(bytes);
    }
    if (foreign instanceof StreamMessage stream) {
      return copyStream(stream);
    }
    if (foreign instanceof MapMessage map) {
      Fjm2MapMessage copy = new Fjm2MapMessage();
      for (Enumeration<?> names = map.getMapNames(); names.hasMoreElements(); ) {
        String name = (String) names.nextElement();
        copy.setObject(name, map.getObject(name));
      }
      return copy;
    }
    if (foreign instanceof ObjectMessage object) {
      Fjm2ObjectMessage copy = new Fjm2ObjectMessage();
      copy.setObject(object.getObject());
      return copy;
    }
    return new Fjm2Message();
  }

  private static Fjm2Message copyBytes(BytesMessage foreign) throws JMSException {
    Fjm2BytesMessage copy = new Fjm2BytesMessage();
    byte[] piece = new byte[1024];
    foreign.reset();
    for (int count = foreign.readBytes(piece); count > 0; count = foreign.readBytes(piece)) {
      copy.writeBytes(piece, 0, count);
    }
    foreign.reset();
    return copy;
  }

  private static Fjm2Message copyStream(StreamMessage foreign) throws JMSException {
    Fjm2StreamMessage copy = new Fjm2StreamMessage();
    foreign.reset();
    try {
      while (true) {
        copy.writeObject(foreign.readObject());
      }
    } catch (MessageEOFException end) {
      foreign.reset();
      return copy;
    }
  }
}
