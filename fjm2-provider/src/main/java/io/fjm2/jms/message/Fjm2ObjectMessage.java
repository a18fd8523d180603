package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.Errors;
import io.fjm2.jms.codec.ByteWriter;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ObjectMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A message that holds a serialized object. Only {@link #getObject} ever deserializes it. */
public final class Fjm2ObjectMessage extends Fjm2Message implements ObjectMessage {
  private byte[] bytes = NO_BYTES;
  private int start;

  public Fjm2ObjectMessage() {}

  Fjm2ObjectMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
    bytes = envelope.payload();
    start = envelope.headLength();
  }

  @Override
  public int kind() {
    return Messages.OBJECT;
  }

  @Override
  void encodeBody(Outgoing out, ByteWriter scratch) {
    setBody(out, bytes, start, bytes.length);
  }

  @Override
  public void setObject(@Nullable Serializable object) throws JMSException {
    checkBodyWritable();
    bytes = object == null ? NO_BYTES : serialize(object);
  }

  private static byte[] serialize(Serializable object) throws MessageFormatException {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(buffer)) {
      out.writeObject(object);
    } catch (IOException e) {
      throw Errors.causedBy(new MessageFormatException("The object cannot be serialized: " + e), e);
    }
    return buffer.toByteArray();
  }

  @Override
  public @Nullable Serializable getObject() throws JMSException {
    if (start == bytes.length) {
      return null;
    }
    ObjectPolicy policy =
        bodyReadOnly && receipt != null ? receipt.objectPolicy() : ObjectPolicy.OWN_OBJECTS;
    return policy.deserialize(bytes, start);
  }

  @Override
  public @Nullable Object body() throws JMSException {
    return getObject();
  }

  @Override
  public void clearBody() {
    super.clearBody();
    bytes = NO_BYTES;
    start = 0;
  }
}
