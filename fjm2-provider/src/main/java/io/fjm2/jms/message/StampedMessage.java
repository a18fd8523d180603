package io.fjm2.jms.message;

import static jakarta.jms.DeliveryMode.NON_PERSISTENT;
import static jakarta.jms.DeliveryMode.PERSISTENT;

import io.fjm2.api.LogText;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.Head;
import io.fjm2.jms.destination.Fjm2Destination;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import org.jspecify.annotations.Nullable;

/**
 * The headers that a send sets. They are worked out from the bus's few fields when asked for, and
 * only take room of their own once somebody sets one.
 */
abstract class StampedMessage implements Message {
  private static final Style UNSENT = new Style(DEFAULT_PRIORITY, true, 0, 0, 0);

  /** What the message was received in, if it was. */
  final @Nullable Envelope envelope;

  private @Nullable Origin origin;
  private long id;
  private long timestamp;
  private Style style;
  private @Nullable Destination destination;
  private @Nullable Edited edited;

  private static final class Edited {
    @Nullable String messageId;
    @Nullable Destination destination;
    long timestamp;
    long expiration;
    long deliveryTime;
    int deliveryMode;
    int priority;
    boolean redelivered;
  }

  StampedMessage(@Nullable Envelope envelope) {
    this.envelope = envelope;
    if (envelope == null) {
      style = UNSENT;
    } else {
      origin = envelope.origin();
      id = envelope.id();
      timestamp = envelope.timestamp();
      style = envelope.style();
    }
  }

  /** Sets the headers from what has been sent. */
  public final void stamp(Origin sender, Outgoing sent, Destination to) {
    origin = sender;
    id = sent.id;
    timestamp = sent.timestamp;
    style = sent.style;
    destination = to;
    edited = null;
  }

  private Edited edit() {
    if (edited == null) {
      Edited copy = new Edited();
      copy.messageId = getJMSMessageID();
      copy.destination = getJMSDestination();
      copy.timestamp = getJMSTimestamp();
      copy.expiration = getJMSExpiration();
      copy.deliveryTime = getJMSDeliveryTime();
      copy.deliveryMode = getJMSDeliveryMode();
      copy.priority = getJMSPriority();
      copy.redelivered = getJMSRedelivered();
      edited = copy;
    }
    return edited;
  }

  @Override
  public final @Nullable String getJMSMessageID() {
    if (edited != null) {
      return edited.messageId;
    }
    return origin == null ? null : Head.messageId(origin, id);
  }

  @Override
  public final void setJMSMessageID(@Nullable String messageId) {
    edit().messageId = messageId;
  }

  @Override
  public final @Nullable Destination getJMSDestination() {
    if (edited != null) {
      return edited.destination;
    }
    if (destination == null && envelope != null) {
      destination = Fjm2Destination.at(envelope.topic());
    }
    return destination;
  }

  @Override
  public final void setJMSDestination(@Nullable Destination destination) {
    edit().destination = destination;
  }

  @Override
  public final long getJMSTimestamp() {
    return edited != null ? edited.timestamp : timestamp;
  }

  @Override
  public final void setJMSTimestamp(long timestamp) {
    edit().timestamp = timestamp;
  }

  @Override
  public final long getJMSExpiration() {
    return edited != null ? edited.expiration : style.expiration(timestamp);
  }

  @Override
  public final void setJMSExpiration(long expiration) {
    edit().expiration = expiration;
  }

  @Override
  public final long getJMSDeliveryTime() {
    return edited != null ? edited.deliveryTime : style.deliveryTime(timestamp);
  }

  @Override
  public final void setJMSDeliveryTime(long deliveryTime) {
    edit().deliveryTime = deliveryTime;
  }

  @Override
  public final int getJMSDeliveryMode() {
    return edited != null ? edited.deliveryMode : style.persistent() ? PERSISTENT : NON_PERSISTENT;
  }

  @Override
  public final void setJMSDeliveryMode(int deliveryMode) {
    edit().deliveryMode = deliveryMode;
  }

  @Override
  public final int getJMSPriority() {
    return edited != null ? edited.priority : style.priority();
  }

  @Override
  public final void setJMSPriority(int priority) {
    edit().priority = priority;
  }

  @Override
  public final boolean getJMSRedelivered() {
    return edited != null ? edited.redelivered : envelope != null && envelope.redeliveries() > 0;
  }

  @Override
  public final void setJMSRedelivered(boolean redelivered) {
    edit().redelivered = redelivered;
  }

  /** Shows no body, which may be private, large or unsafe to decode. */
  @Override
  public final String toString() {
    return LogText.printable(
        getClass().getSimpleName() + "[" + getJMSMessageID() + " to " + getJMSDestination() + "]");
  }
}
