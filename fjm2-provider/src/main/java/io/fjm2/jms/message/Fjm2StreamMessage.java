package io.fjm2.jms.message;

import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.jms.codec.Values;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message whose body is a sequence of typed values. */
public final class Fjm2StreamMessage extends SequentialMessage implements StreamMessage {
  /** What is left of a bytes field that {@link #readBytes} has begun. */
  private @Nullable ByteReader openField;

  private interface Conversion<T> {
    @Nullable T apply(@Nullable Object value) throws MessageFormatException;
  }

  public Fjm2StreamMessage() {}

  Fjm2StreamMessage(Envelope envelope, Receipt receipt) {
    super(envelope, receipt);
  }

  @Override
  public int kind() {
    return Messages.STREAM;
  }

  @Override
  public Object body() throws MessageFormatException {
    throw new MessageFormatException(
        "A StreamMessage has no single body: read its values in turn.");
  }

  @Override
  public void reset() {
    super.reset();
    openField = null;
  }

  @Override
  public void clearBody() {
    super.clearBody();
    openField = null;
  }

  private <T> T read(Conversion<T> toPrimitive) throws JMSException {
    return Objects.requireNonNull(readNullable(toPrimitive));
  }

  /** A value that does not convert stays unread, so that it can be read as another type. */
  private <T> @Nullable T readNullable(Conversion<T> conversion) throws JMSException {
    ByteReader in = reader();
    if (openField != null && openField.remaining() > 0) {
      throw new MessageFormatException("A bytes field is partly read: finish it with readBytes.");
    }
    openField = null;
    if (in.remaining() == 0) {
      throw endOfBody();
    }
    int start = in.position();
    try {
      return conversion.apply(Values.read(in));
    } catch (MalformedException e) {
      in.rewind(start);
      throw Conversions.malformed(e);
    } catch (MessageFormatException | RuntimeException e) {
      in.rewind(start);
      throw e;
    }
  }

  @Override
  public int readBytes(byte[] target) throws JMSException {
    ByteReader field = openField;
    if (field == null) {
      byte[] value = readNullable(Conversions::toBytes);
      if (value == null) {
        return -1;
      }
      field = new ByteReader(value, 0, value.length);
    } else if (field.remaining() == 0) {
      openField = null;
      return -1;
    }
    int count = Math.min(target.length, field.remaining());
    field.read(target, 0, count);
    // A full buffer tells the caller to call again, even if nothing is left.
    openField = count == target.length ? field : null;
    return count;
  }

  @Override
  public void writeBytes(byte[] value) throws JMSException {
    writeObject(value);
  }

  @Override
  public void writeBytes(byte[] value, int offset, int length) throws JMSException {
    Objects.checkFromIndexSize(offset, length, value.length);
    writeObject(Arrays.copyOfRange(value, offset, offset + length));
  }

  @Override
  public @Nullable Object readObject() throws JMSException {
    return readNullable(value -> value);
  }

  @Override
  public void writeObject(@Nullable Object value) throws JMSException {
    ByteWriter out = writer();
    Conversions.checkBodyValue(value);
    Values.write(out, value);
  }

  @Override
  public boolean readBoolean() throws JMSException {
    return read(Conversions::toBoolean);
  }

  @Override
  public void writeBoolean(boolean value) throws JMSException {
    writeObject(value);
  }

  @Override
  public byte readByte() throws JMSException {
    return read(Conversions::toByte);
  }

  @Override
  public void writeByte(byte value) throws JMSException {
    writeObject(value);
  }

  @Override
  public short readShort() throws JMSException {
    return read(Conversions::toShort);
  }

  @Override
  public void writeShort(short value) throws JMSException {
    writeObject(value);
  }

  @Override
  public char readChar() throws JMSException {
    return read(Conversions::toChar);
  }

  @Override
  public void writeChar(char value) throws JMSException {
    writeObject(value);
  }

  @Override
  public int readInt() throws JMSException {
    return read(Conversions::toInt);
  }

  @Override
  public void writeInt(int value) throws JMSException {
    writeObject(value);
  }

  @Override
  public long readLong() throws JMSException {
    return read(Conversions::toLong);
  }

  @Override
  public void writeLong(long value) throws JMSException {
    writeObject(value);
  }

  @Override
  public float readFloat() throws JMSException {
    return read(Conversions::toFloat);
  }

  @Override
  public void writeFloat(float value) throws JMSException {
    writeObject(value);
  }

  @Override
  public double readDouble() throws JMSException {
    return read(Conversions::toDouble);
  }

  @Override
  public void writeDouble(double value) throws JMSException {
    writeObject(value);
  }

  @Override
  public @Nullable String readString() throws JMSException {
    return readNullable(Conversions::toString);
  }

  @Override
  public void writeString(@Nullable String value) throws JMSException {
    writeObject(value);
  }
}
