package io.fjm2.jms.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.FieldTable;
import io.fjm2.jms.codec.Head;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.jms.codec.Values;
import io.fjm2.jms.destination.Fjm2Destination;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message with properties and no body, and the base of those that have one. */
public class Fjm2Message extends StampedMessage {
  static final byte[] NO_BYTES = {};

  final @Nullable Receipt receipt;

  /** Null until it is first needed; a received head lies in the envelope till then. */
  private @Nullable Head head;

  private @Nullable Destination replyTo;
  private boolean propertiesReadOnly;
  boolean bodyReadOnly;

  public Fjm2Message() {
    this(null, null);
  }

  Fjm2Message(@Nullable Envelope envelope, @Nullable Receipt receipt) {
    super(envelope);
    this.receipt = receipt;
    propertiesReadOnly = envelope != null;
    bodyReadOnly = envelope != null;
  }

  /** Returns the {@link Style#kind} to send it with. */
  public int kind() {
    return Messages.NO_BODY;
  }

  /**
   * Points the outgoing message at this one's head and body, using the scratch space if need be.
   */
  @SuppressWarnings("ReferenceEquality") // only spares a store
  public final void encode(Outgoing out, ByteWriter scratch) {
    scratch.clear();
    if (head != null) {
      head.writeTo(scratch);
    } else if (envelope != null) {
      scratch.write(envelope.payload(), 0, envelope.headLength());
    }
    out.headLength = scratch.length();
    encodeBody(out, scratch);
    // Storing a reference in a long-lived object costs a memory barrier under G1.
    if (out.head != scratch.array()) {
      out.head = scratch.array();
    }
  }

  void encodeBody(Outgoing out, ByteWriter scratch) {
    setBody(out, NO_BYTES, 0, 0);
  }

  static void setBody(Outgoing out, byte[] bytes, int start, int end) {
    out.body = bytes;
    out.bodyOffset = start;
    out.bodyLength = end - start;
  }

  /** Returns what {@link #getBody} gives, or null if there is no body. */
  public @Nullable Object body() throws JMSException {
    return null;
  }

  @Override
  public final <T> @Nullable T getBody(Class<T> type) throws JMSException {
    Object body = body();
    if (body != null && !type.isInstance(body)) {
      throw new MessageFormatException(
          "The body is a " + body.getClass().getTypeName() + ", not a " + type.getTypeName() + ".");
    }
    return type.cast(body);
  }

  @Override
  @SuppressWarnings("rawtypes") // as the interface declares it
  public final boolean isBodyAssignableTo(Class type) throws JMSException {
    return isBodyOf(type);
  }

  boolean isBodyOf(Class<?> type) throws JMSException {
    try {
      Object body = body();
      return body == null || type.isInstance(body);
    } catch (MessageFormatException e) {
      return false;
    }
  }

  @Override
  public void clearBody() {
    bodyReadOnly = false;
  }

  final void checkBodyWritable() throws MessageNotWriteableException {
    if (bodyReadOnly) {
      throw new MessageNotWriteableException("The body is read-only: call clearBody first.");
    }
  }

  @Override
  public final void acknowledge() throws JMSException {
    if (receipt != null) {
      receipt.acknowledge();
    }
  }

  private Head head() throws MessageFormatException {
    if (head == null) {
      try {
        head = envelope == null ? new Head() : new Head(envelope.payload(), envelope.headLength());
      } catch (MalformedException e) {
        throw Conversions.malformed(e);
      }
    }
    return head;
  }

  @Override
  public final @Nullable String getJMSCorrelationID() throws JMSException {
    return head().correlationText();
  }

  @Override
  public final void setJMSCorrelationID(@Nullable String correlationId) throws JMSException {
    head().correlationId = correlationId;
  }

  @Override
  public final byte @Nullable [] getJMSCorrelationIDAsBytes() throws JMSException {
    Object id = head().correlationId;
    if (id instanceof byte[] bytes) {
      return bytes.clone();
    }
    return id == null ? null : id.toString().getBytes(UTF_8);
  }

  @Override
  public final void setJMSCorrelationIDAsBytes(byte @Nullable [] correlationId)
      throws JMSException {
    head().correlationId = correlationId == null ? null : correlationId.clone();
  }

  final boolean hasBinaryCorrelationId() throws JMSException {
    return head().correlationId instanceof byte[];
  }

  @Override
  public final @Nullable String getJMSType() throws JMSException {
    return head().type;
  }

  @Override
  public final void setJMSType(@Nullable String type) throws JMSException {
    head().type = type;
  }

  @Override
  public final @Nullable Destination getJMSReplyTo() throws JMSException {
    String address = head().replyTo;
    if (replyTo == null && address != null) {
      replyTo = Fjm2Destination.at(address);
    }
    return replyTo;
  }

  @Override
  public final void setJMSReplyTo(@Nullable Destination replyTo) throws JMSException {
    head().replyTo = replyTo == null ? null : Fjm2Destination.of(replyTo).address();
    this.replyTo = replyTo;
  }

  @Override
  public final void clearProperties() throws JMSException {
    head().properties = new FieldTable();
    propertiesReadOnly = false;
  }

  @Override
  public final boolean propertyExists(String name) throws JMSException {
    try {
      return name != null && (isDeliveryCount(name) || head().properties.contains(name));
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  @Override
  public final Enumeration<String> getPropertyNames() throws JMSException {
    try {
      List<String> names = head().properties.names();
      if (propertiesReadOnly && !names.contains(Head.DELIVERY_COUNT)) {
        names.add(Head.DELIVERY_COUNT);
      }
      return Collections.enumeration(names);
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  private boolean isDeliveryCount(String name) {
    return propertiesReadOnly && name.equals(Head.DELIVERY_COUNT);
  }

  @Override
  public final @Nullable Object getObjectProperty(String name) throws JMSException {
    if (name == null) {
      return null;
    }
    if (envelope != null && isDeliveryCount(name)) {
      return envelope.redeliveries() + 1;
    }
    try {
      return head().properties.get(name);
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  @Override
  public final void setObjectProperty(String name, @Nullable Object value) throws JMSException {
    if (value != null
        && (value instanceof Character || value instanceof byte[] || !Values.isSupported(value))) {
      Conversions.checkName(name);
      throw Conversions.unsupported(value, "a Boolean, a boxed number or a String");
    }
    putProperty(name, value);
  }

  private void putProperty(String name, @Nullable Object value) throws JMSException {
    Conversions.checkName(name);
    if (propertiesReadOnly) {
      throw new MessageNotWriteableException(
          "The properties of a received message are read-only: call clearProperties first.");
    }
    head().properties.put(name, value);
  }

  /** Sets a property of the provider's own, even on a received message. */
  public final void annotate(String name, String value) throws JMSException {
    try {
      head().properties.put(name, value);
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  @Override
  public final boolean getBooleanProperty(String name) throws JMSException {
    return Conversions.toBoolean(getObjectProperty(name));
  }

  @Override
  public final void setBooleanProperty(String name, boolean value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final byte getByteProperty(String name) throws JMSException {
    return Conversions.toByte(getObjectProperty(name));
  }

  @Override
  public final void setByteProperty(String name, byte value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final short getShortProperty(String name) throws JMSException {
    return Conversions.toShort(getObjectProperty(name));
  }

  @Override
  public final void setShortProperty(String name, short value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final int getIntProperty(String name) throws JMSException {
    return Conversions.toInt(getObjectProperty(name));
  }

  @Override
  public final void setIntProperty(String name, int value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final long getLongProperty(String name) throws JMSException {
    return Conversions.toLong(getObjectProperty(name));
  }

  @Override
  public final void setLongProperty(String name, long value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final float getFloatProperty(String name) throws JMSException {
    return Conversions.toFloat(getObjectProperty(name));
  }

  @Override
  public final void setFloatProperty(String name, float value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final double getDoubleProperty(String name) throws JMSException {
    return Conversions.toDouble(getObjectProperty(name));
  }

  @Override
  public final void setDoubleProperty(String name, double value) throws JMSException {
    putProperty(name, value);
  }

  @Override
  public final @Nullable String getStringProperty(String name) throws JMSException {
    return Conversions.toString(getObjectProperty(name));
  }

  @Override
  public final void setStringProperty(String name, @Nullable String value) throws JMSException {
    putProperty(name, value);
  }
}
