package io.fjm2.jms.destination;

import io.fjm2.bus.message.TopicNames;
import io.fjm2.jms.Errors;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.naming.Reference;
import javax.naming.Referenceable;
import javax.naming.StringRefAddr;
import org.jspecify.annotations.Nullable;

/**
 * A destination, identified by its address on the bus. A topic's address is its name; any other
 * kind has a reserved prefix, so that no wildcard matches it.
 */
public abstract sealed class Fjm2Destination implements Destination, Serializable, Referenceable
    permits Fjm2Topic, Fjm2Queue {
  /** The topic on which messages past the redelivery limit are published. */
  public static final String DEAD_LETTERS = TopicNames.RESERVED_PREFIX + "deadLetters";

  static final String QUEUE = TopicNames.RESERVED_PREFIX + "q.";
  static final String TEMPORARY_TOPIC = TopicNames.RESERVED_PREFIX + "tt.";
  static final String TEMPORARY_QUEUE = TopicNames.RESERVED_PREFIX + "tq.";

  private static final long serialVersionUID = 1;

  private final String address;

  /** Remembers a passed check. A race only repeats it. */
  private transient boolean sendable;

  Fjm2Destination(String address) {
    this.address = address;
  }

  /** Returns the destination at an address, unchecked. */
  public static Fjm2Destination at(String address) {
    if (address.startsWith(TEMPORARY_TOPIC)) {
      return new Fjm2TemporaryTopic(address, null);
    }
    if (address.startsWith(TEMPORARY_QUEUE)) {
      return new Fjm2TemporaryQueue(address, null);
    }
    return address.startsWith(QUEUE) ? new Fjm2Queue(address) : new Fjm2Topic(address);
  }

  /** Returns the topic of a name, which may hold wildcards or be that of a temporary topic. */
  public static Fjm2Topic topic(@Nullable String name) throws InvalidDestinationException {
    String address = checkName(name, TEMPORARY_TOPIC, DEAD_LETTERS);
    return (Fjm2Topic) at(address);
  }

  /** Returns the queue of a name, which may be that of a temporary queue. */
  public static Fjm2Queue queue(@Nullable String name) throws InvalidDestinationException {
    int maxBytes = TopicNames.MAX_BYTES - QUEUE.length();
    if (name != null && TopicNames.exceeds(name, maxBytes)) {
      throw new InvalidDestinationException(
          "The queue name is over " + maxBytes + " bytes in UTF-8: shorten it.");
    }
    String checked = checkName(name, TEMPORARY_QUEUE);
    return (Fjm2Queue) at(checked.startsWith(TEMPORARY_QUEUE) ? checked : QUEUE + checked);
  }

  /** Returns our own destination as it is, and another provider's by its name. */
  public static Fjm2Destination of(@Nullable Destination destination) throws JMSException {
    if (destination instanceof Fjm2Destination ours) {
      return ours;
    }
    if (destination instanceof Topic topic) {
      return topic(topic.getTopicName());
    }
    if (destination instanceof Queue queue) {
      return queue(queue.getQueueName());
    }
    throw new InvalidDestinationException(
        "The destination is null or neither a topic nor a queue: get one from JNDI or the session.");
  }

  private static String checkName(@Nullable String name, String... reservedButAllowed)
      throws InvalidDestinationException {
    String text = Objects.requireNonNullElse(name, "");
    check(TopicNames::checkPattern, text);
    if (text.startsWith(TopicNames.RESERVED_PREFIX)
        && Stream.of(reservedButAllowed).noneMatch(text::startsWith)) {
      throw new InvalidDestinationException(
          "Names that start with " + TopicNames.RESERVED_PREFIX + " are reserved: choose another.");
    }
    return text;
  }

  private static void check(Consumer<String> rule, String name) throws InvalidDestinationException {
    try {
      rule.accept(name);
    } catch (IllegalArgumentException e) {
      throw Errors.causedBy(new InvalidDestinationException(e.getMessage()), e);
    }
  }

  public final String address() {
    return address;
  }

  public boolean isTemporary() {
    return false;
  }

  /** Says whether it lives in the store, and nowhere else. */
  public boolean needsStore() {
    return false;
  }

  /** Refuses a destination whose name is bad. */
  public final void checkReceivable() throws JMSException {
    check(TopicNames::checkPattern, address);
  }

  /** Refuses, besides, a name with a wildcard. */
  public final void checkSendable() throws JMSException {
    if (!sendable) {
      checkReceivable();
      check(TopicNames::checkTopic, address);
      sendable = true;
    }
  }

  final String name() {
    return Objects.requireNonNullElse(queueNameAt(address), address);
  }

  /**
   * Returns the name of the lasting queue at an address, or null if it is that of something else.
   */
  public static @Nullable String queueNameAt(String address) {
    return address.startsWith(QUEUE) ? address.substring(QUEUE.length()) : null;
  }

  @Override
  public final Reference getReference() {
    return new Reference(
        getClass().getName(),
        new StringRefAddr("physicalName", name()),
        "io.fjm2.jndi.Fjm2ObjectFactory",
        null);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Fjm2Destination that && address.equals(that.address);
  }

  @Override
  public final int hashCode() {
    return address.hashCode();
  }

  @Override
  public final String toString() {
    return name();
  }
}
