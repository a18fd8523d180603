package io.fjm2.jms.context;

import io.fjm2.jms.client.Delivery;
import io.fjm2.jms.client.Sender;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.jms.message.Fjm2BytesMessage;
import io.fjm2.jms.message.Fjm2MapMessage;
import io.fjm2.jms.message.Fjm2Message;
import io.fjm2.jms.message.Fjm2ObjectMessage;
import io.fjm2.jms.message.Fjm2TextMessage;
import io.fjm2.jms.message.Messages;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import java.io.Serializable;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Options, headers and properties for sends. Programs make one per message, so it starts empty. */
final class ContextProducer implements JMSProducer {
  private final Sender sender;
  private Delivery delivery = Delivery.DEFAULT;
  private @Nullable CompletionListener listener;
  private boolean disableMessageId;
  private boolean disableTimestamp;

  /** Holds the headers and properties to give each message. */
  private @Nullable Fjm2Message template;

  ContextProducer(Sender sender) {
    this.sender = sender;
  }

  private Fjm2Message template() {
    if (template == null) {
      template = new Fjm2Message();
    }
    return template;
  }

  private JMSProducer apply(Unchecked.Action change) {
    Unchecked.run(change);
    return this;
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Message message) {
    try {
      if (template != null && message != null) {
        Messages.copyHead(template, message);
      }
      sender.send(Fjm2Destination.of(destination), message, delivery, listener);
      return this;
    } catch (JMSException e) {
      throw Unchecked.twinOf(e);
    }
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable String body) {
    return send(destination, new Fjm2TextMessage(body));
  }

  @Override
  public JMSProducer send(Destination destination, byte @Nullable [] body) {
    BytesMessage message = new Fjm2BytesMessage();
    if (body != null) {
      Unchecked.run(() -> message.writeBytes(body));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
    MapMessage message = new Fjm2MapMessage();
    if (body != null) {
      body.forEach((name, value) -> Unchecked.run(() -> message.setObject(name, value)));
    }
    return send(destination, message);
  }

  @Override
  public JMSProducer send(Destination destination, @Nullable Serializable body) {
    ObjectMessage message = new Fjm2ObjectMessage();
    Unchecked.run(() -> message.setObject(body));
    return send(destination, message);
  }

  @Override
  public int getDeliveryMode() {
    return delivery.mode();
  }

  @Override
  public JMSProducer setDeliveryMode(int value) {
    return apply(() -> delivery = delivery.withMode(value));
  }

  @Override
  public int getPriority() {
    return delivery.priority();
  }

  @Override
  public JMSProducer setPriority(int value) {
    return apply(() -> delivery = delivery.withPriority(value));
  }

  @Override
  public long getTimeToLive() {
    return delivery.timeToLiveMs();
  }

  @Override
  public JMSProducer setTimeToLive(long value) {
    return apply(() -> delivery = delivery.withTimeToLive(value));
  }

  @Override
  public long getDeliveryDelay() {
    return delivery.delayMs();
  }

  @Override
  public JMSProducer setDeliveryDelay(long value) {
    return apply(() -> delivery = delivery.withDelay(value));
  }

  @Override
  public boolean getDisableMessageID() {
    return disableMessageId;
  }

  @Override
  public JMSProducer setDisableMessageID(boolean value) {
    disableMessageId = value;
    return this;
  }

  @Override
  public boolean getDisableMessageTimestamp() {
    return disableTimestamp;
  }

  @Override
  public JMSProducer setDisableMessageTimestamp(boolean value) {
    disableTimestamp = value;
    return this;
  }

  @Override
  public @Nullable CompletionListener getAsync() {
    return listener;
  }

  @Override
  public JMSProducer setAsync(@Nullable CompletionListener value) {
    listener = value;
    return this;
  }

  @Override
  public @Nullable String getJMSCorrelationID() {
    return Unchecked.getNullable(template()::getJMSCorrelationID);
  }

  @Override
  public JMSProducer setJMSCorrelationID(@Nullable String value) {
    return apply(() -> template().setJMSCorrelationID(value));
  }

  @Override
  public byte @Nullable [] getJMSCorrelationIDAsBytes() {
    return Unchecked.getNullable(template()::getJMSCorrelationIDAsBytes);
  }

  @Override
  public JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
    return apply(() -> template().setJMSCorrelationIDAsBytes(value));
  }

  @Override
  public @Nullable String getJMSType() {
    return Unchecked.getNullable(template()::getJMSType);
  }

  @Override
  public JMSProducer setJMSType(@Nullable String value) {
    return apply(() -> template().setJMSType(value));
  }

  @Override
  public @Nullable Destination getJMSReplyTo() {
    return Unchecked.getNullable(template()::getJMSReplyTo);
  }

  @Override
  public JMSProducer setJMSReplyTo(@Nullable Destination value) {
    return apply(() -> template().setJMSReplyTo(value));
  }

  @Override
  public JMSProducer setProperty(String name, boolean value) {
    return apply(() -> template().setBooleanProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, byte value) {
    return apply(() -> template().setByteProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, short value) {
    return apply(() -> template().setShortProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, int value) {
    return apply(() -> template().setIntProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, long value) {
    return apply(() -> template().setLongProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, float value) {
    return apply(() -> template().setFloatProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, double value) {
    return apply(() -> template().setDoubleProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, @Nullable String value) {
    return apply(() -> template().setStringProperty(name, value));
  }

  @Override
  public JMSProducer setProperty(String name, @Nullable Object value) {
    return apply(() -> template().setObjectProperty(name, value));
  }

  @Override
  public boolean getBooleanProperty(String name) {
    return Unchecked.get(() -> template().getBooleanProperty(name));
  }

  @Override
  public byte getByteProperty(String name) {
    return Unchecked.get(() -> template().getByteProperty(name));
  }

  @Override
  public short getShortProperty(String name) {
    return Unchecked.get(() -> template().getShortProperty(name));
  }

  @Override
  public int getIntProperty(String name) {
    return Unchecked.get(() -> template().getIntProperty(name));
  }

  @Override
  public long getLongProperty(String name) {
    return Unchecked.get(() -> template().getLongProperty(name));
  }

  @Override
  public float getFloatProperty(String name) {
    return Unchecked.get(() -> template().getFloatProperty(name));
  }

  @Override
  public double getDoubleProperty(String name) {
    return Unchecked.get(() -> template().getDoubleProperty(name));
  }

  @Override
  public @Nullable String getStringProperty(String name) {
    return Unchecked.getNullable(() -> template().getStringProperty(name));
  }

  @Override
  public @Nullable Object getObjectProperty(String name) {
    return Unchecked.getNullable(() -> template().getObjectProperty(name));
  }

  @Override
  public boolean propertyExists(String name) {
    return Unchecked.get(() -> template().propertyExists(name));
  }

  @Override
  public Set<String> getPropertyNames() {
    // A view, as JMSProducer's Javadoc demands.
    return Collections.unmodifiableSet(
        new AbstractSet<String>() {
          @Override
          public Iterator<String> iterator() {
            return propertyNames().iterator();
          }

          @Override
          public int size() {
            return propertyNames().size();
          }
        });
  }

  private List<String> propertyNames() {
    return Collections.list(Unchecked.get(template()::getPropertyNames));
  }

  @Override
  public JMSProducer clearProperties() {
    return apply(template()::clearProperties);
  }
}
