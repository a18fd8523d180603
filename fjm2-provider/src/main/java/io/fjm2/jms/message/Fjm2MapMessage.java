package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.FieldTable;
import io.fjm2.jms.codec.MalformedException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is named, typed values. */
public final class Fjm2MapMessage extends Fjm2Message implements MapMessage {
  private FieldTable fields;

  public Fjm2MapMessage() {
    fields = new FieldTable();
  }

  Fjm2MapMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
    fields = new FieldTable(envelope.payload(), envelope.headLength(), envelope.payload().length);
  }

  @Override
  public int kind() {
    return Messages.MAP;
  }

  @Override
  void encodeBody(Outgoing out, ByteWriter scratch) {
    int start = scratch.length();
    fields.writeTo(scratch);
    setBody(out, scratch.array(), start, scratch.length());
  }

  @Override
  public @Nullable Object body() throws JMSException {
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (String name : Collections.list(getMapNames())) {
      map.put(name, getObject(name));
    }
    return map.isEmpty() ? null : map;
  }

  @Override
  public void clearBody() {
    super.clearBody();
    fields = new FieldTable();
  }

  @Override
  public Enumeration<String> getMapNames() throws JMSException {
    try {
      return Collections.enumeration(fields.names());
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  @Override
  public boolean itemExists(String name) throws JMSException {
    try {
      return name != null && fields.contains(name);
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  private @Nullable Object value(@Nullable String name) throws JMSException {
    try {
      return name == null ? null : fields.get(name);
    } catch (MalformedException e) {
      throw Conversions.malformed(e);
    }
  }

  private void put(String name, @Nullable Object value) throws JMSException {
    Conversions.checkName(name);
    checkBodyWritable();
    fields.put(name, value);
  }

  @Override
  public @Nullable Object getObject(String name) throws JMSException {
    Object value = value(name);
    return value instanceof byte[] bytes ? bytes.clone() : value;
  }

  @Override
  public void setObject(String name, @Nullable Object value) throws JMSException {
    Conversions.checkBodyValue(value);
    put(name, value instanceof byte[] bytes ? bytes.clone() : value);
  }

  @Override
  public byte @Nullable [] getBytes(String name) throws JMSException {
    return Conversions.toBytes(getObject(name));
  }

  @Override
  public void setBytes(String name, byte @Nullable [] value) throws JMSException {
    setObject(name, value);
  }

  @Override
  public void setBytes(String name, byte[] value, int offset, int length) throws JMSException {
    Objects.checkFromIndexSize(offset, length, value.length);
    put(name, Arrays.copyOfRange(value, offset, offset + length));
  }

  @Override
  public boolean getBoolean(String name) throws JMSException {
    return Conversions.toBoolean(value(name));
  }

  @Override
  public void setBoolean(String name, boolean value) throws JMSException {
    put(name, value);
  }

  @Override
  public byte getByte(String name) throws JMSException {
    return Conversions.toByte(value(name));
  }

  @Override
  public void setByte(String name, byte value) throws JMSException {
    put(name, value);
  }

  @Override
  public short getShort(String name) throws JMSException {
    return Conversions.toShort(value(name));
  }

  @Override
  public void setShort(String name, short value) throws JMSException {
    put(name, value);
  }

  @Override
  public char getChar(String name) throws JMSException {
    return Conversions.toChar(value(name));
  }

  @Override
  public void setChar(String name, char value) throws JMSException {
    put(name, value);
  }

  @Override
  public int getInt(String name) throws JMSException {
    return Conversions.toInt(value(name));
  }

  @Override
  public void setInt(String name, int value) throws JMSException {
    put(name, value);
  }

  @Override
  public long getLong(String name) throws JMSException {
    return Conversions.toLong(value(name));
  }

  @Override
  public void setLong(String name, long value) throws JMSException {
    put(name, value);
  }

  @Override
  public float getFloat(String name) throws JMSException {
    return Conversions.toFloat(value(name));
  }

  @Override
  public void setFloat(String name, float value) throws JMSException {
    put(name, value);
  }

  @Override
  public double getDouble(String name) throws JMSException {
    return Conversions.toDouble(value(name));
  }

  @Override
  public void setDouble(String name, double value) throws JMSException {
    put(name, value);
  }

  @Override
  public @Nullable String getString(String name) throws JMSException {
    return Conversions.toString(value(name));
  }

  @Override
  public void setString(String name, @Nullable String value) throws JMSException {
    put(name, value);
  }
}
