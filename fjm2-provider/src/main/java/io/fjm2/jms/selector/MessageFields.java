package io.fjm2.jms.selector;

import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.Head;
import io.fjm2.jms.codec.MalformedException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message as selectors see it. A value is decoded once, however many ask for it. */
final class MessageFields {
  private static final List<String> HEADERS =
      List.of(
          "JMSDeliveryMode",
          "JMSPriority",
          "JMSMessageID",
          "JMSTimestamp",
          "JMSCorrelationID",
          "JMSType",
          Head.DELIVERY_COUNT);
  private static final int CACHE_ENTRIES = 8;

  private final Envelope envelope;
  private @Nullable Head head;

  /** Names and values by turns, placed by the name's hash. Most messages never need it. */
  private @Nullable Object @Nullable [] cache;

  MessageFields(Envelope envelope) {
    this.envelope = envelope;
  }

  /** A condition that needs an unreadable part of the message is not satisfied. */
  boolean satisfy(Expression condition) {
    try {
      return condition.evaluate(this) instanceof Boolean truth && truth;
    } catch (MalformedException e) {
      return false;
    }
  }

  @SuppressWarnings("ReferenceEquality") // an equal name only costs a second decoding
  @Nullable Object get(Field field) {
    if (cache == null) {
      cache = new Object[2 * CACHE_ENTRIES];
    }
    @Nullable Object[] entries = cache;
    String name = field.name();
    int at = 2 * (name.hashCode() & (CACHE_ENTRIES - 1));
    if (entries[at] != name) {
      entries[at + 1] = decode(name);
      entries[at] = name;
    }
    return entries[at + 1];
  }

  /** Returns a value that is wanted only once, or null if it is missing or unreadable. */
  @Nullable Object peek(String name) {
    try {
      return decode(name);
    } catch (MalformedException e) {
      return null;
    }
  }

  /** Returns the names of all that may have a value. */
  List<String> names() {
    try {
      List<String> names = head().properties.names();
      names.addAll(HEADERS);
      return names;
    } catch (MalformedException e) {
      return HEADERS;
    }
  }

  private @Nullable Object decode(String name) {
    return switch (name) {
      case "JMSDeliveryMode" -> envelope.style().persistent() ? "PERSISTENT" : "NON_PERSISTENT";
      case "JMSPriority" -> envelope.style().priority();
      case "JMSMessageID" -> Head.messageId(envelope.origin(), envelope.id());
      case "JMSTimestamp" -> envelope.timestamp();
      case "JMSCorrelationID" -> head().correlationText();
      case "JMSType" -> head().type;
      case Head.DELIVERY_COUNT -> envelope.redeliveries() + 1;
      default -> head().properties.get(name);
    };
  }

  private Head head() {
    if (head == null) {
      head = new Head(envelope.payload(), envelope.headLength());
    }
    return head;
  }
}
