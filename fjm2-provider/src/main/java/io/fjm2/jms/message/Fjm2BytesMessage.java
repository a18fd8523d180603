package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.Errors;
import io.fjm2.jms.codec.ByteReader;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message of plain bytes, laid out as {@link java.io.DataOutput} does. */
public final class Fjm2BytesMessage extends SequentialMessage implements BytesMessage {
  public Fjm2BytesMessage() {}

  Fjm2BytesMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
  }

  @Override
  public int kind() {
    return Messages.BYTES;
  }

  /** As {@link Message#getBody} requires, this resets the message. */
  @Override
  public @Nullable Object body() {
    reset();
    ByteReader in = wholeBody();
    byte[] bytes = new byte[in.remaining()];
    in.read(bytes, 0, bytes.length);
    return bytes.length == 0 ? null : bytes;
  }

  @Override
  boolean isBodyOf(Class<?> type) {
    return wholeBody().remaining() == 0 || type.isAssignableFrom(byte[].class);
  }

  @Override
  public long getBodyLength() throws JMSException {
    reader();
    return wholeBody().remaining();
  }

  private ByteReader need(int count) throws JMSException {
    ByteReader in = reader();
    if (in.remaining() < count) {
      throw endOfBody();
    }
    return in;
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return readByte() != 0;
  }

  @Override
  public byte readByte() throws JMSException {
    return need(1).readByte();
  }

  @Override
  public int readUnsignedByte() throws JMSException {
    return Byte.toUnsignedInt(readByte());
  }

  @Override
  public short readShort() throws JMSException {
    return need(Short.BYTES).readShort();
  }

  @Override
  public int readUnsignedShort() throws JMSException {
    return Short.toUnsignedInt(readShort());
  }

  @Override
  public char readChar() throws JMSException {
    return (char) readShort();
  }

  @Override
  public int readInt() throws JMSException {
    return need(Integer.BYTES).readInt();
  }

  @Override
  public long readLong() throws JMSException {
    return need(Long.BYTES).readLong();
  }

  @Override
  public float readFloat() throws JMSException {
    return Float.intBitsToFloat(readInt());
  }

  @Override
  public double readDouble() throws JMSException {
    return Double.longBitsToDouble(readLong());
  }

  @Override
  public String readUTF() throws JMSException {
    ByteReader in = reader();
    int start = in.position();
    byte[] bytes = new byte[Short.BYTES + readUnsignedShort()];
    in.rewind(start);
    need(bytes.length).read(bytes, 0, bytes.length);
    try {
      return new DataInputStream(new ByteArrayInputStream(bytes)).readUTF();
    } catch (IOException e) {
      in.rewind(start);
      throw Errors.causedBy(new MessageFormatException("The bytes are not those of writeUTF."), e);
    }
  }

  @Override
  public int readBytes(byte[] target) throws JMSException {
    return readBytes(target, target.length);
  }

  @Override
  public int readBytes(byte[] target, int length) throws JMSException {
    ByteReader in = reader();
    Objects.checkFromIndexSize(0, length, target.length);
    if (in.remaining() == 0) {
      return -1;
    }
    int count = Math.min(length, in.remaining());
    in.read(target, 0, count);
    return count;
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writer().writeByte(value ? 1 : 0);
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writer().writeByte(value);
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writer().writeShort(value);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writer().writeShort(value);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writer().writeInt(value);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writer().writeLong(value);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writeInt(Float.floatToIntBits(value));
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writeLong(Double.doubleToLongBits(value));
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    writeBytes(value, 0, value.length);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    writer().write(value, offset, length);
  }

  @Override
  public void writeUTF(String value) throws JMSException {
    checkBodyWritable();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new DataOutputStream(bytes).writeUTF(value);
    } catch (IOException e) {
      throw Errors.causedBy(
          new MessageFormatException("writeUTF takes up to 65,535 bytes: use writeBytes for more."),
          e);
    }
    writeBytes(bytes.toByteArray());
  }

  @Override
  public void writeObject(Object value) throws JMSException {
    checkBodyWritable();
    Conversions.checkBodyValue(Objects.requireNonNull(value, "A BytesMessage cannot hold null."));
    switch (value) {
      case Boolean truth -> writeBoolean(truth);
      case Byte number -> writeByte(number);
      case Short number -> writeShort(number);
      case Character character -> writeChar(character);
      case Integer number -> writeInt(number);
      case Long number -> writeLong(number);
      case Float number -> writeFloat(number);
      case Double number -> writeDouble(number);
      case String text -> writeUTF(text);
      default -> writeBytes((byte[]) value);
    }
  }
}
