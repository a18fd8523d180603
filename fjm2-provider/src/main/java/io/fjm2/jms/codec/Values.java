package io.fjm2.jms.codec;

import org.jspecify.annotations.Nullable;

/** A typed value is a tag byte, then a fixed-width number, or a length and that many bytes. */
public final class Values {
  private static final int NULL = 0;
  private static final int FALSE = 1;
  private static final int TRUE = 2;
  private static final int BYTE = 3;
  private static final int SHORT = 4;
  private static final int CHAR = 5;
  private static final int INT = 6;
  private static final int LONG = 7;
  private static final int FLOAT = 8;
  private static final int DOUBLE = 9;
  private static final int STRING = 10;
  private static final int BYTES = 11;

  private Values() {}

  /** Tells whether {@link #write} takes the value: null, a boxed primitive, a string or bytes. */
  public static boolean isSupported(@Nullable Object value) {
    return value == null
        || value instanceof String
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Double
        || value instanceof Boolean
        || value instanceof Float
        || value instanceof Short
        || value instanceof Byte
        || value instanceof Character
        || value instanceof byte[];
  }

  @SuppressWarnings("IfChainToSwitch") // for every value sent; a switch is linked at run time
  public static void write(ByteWriter out, @Nullable Object value) {
    if (value instanceof String text) {
      out.writeByte(STRING);
      out.writeText(text);
    } else if (value instanceof Integer number) {
      out.writeByte(INT);
      out.writeInt(number);
    } else if (value instanceof Long number) {
      out.writeByte(LONG);
      out.writeLong(number);
    } else if (value instanceof Double number) {
      out.writeByte(DOUBLE);
      out.writeLong(Double.doubleToRawLongBits(number));
    } else if (value instanceof Boolean truth) {
      out.writeByte(truth ? TRUE : FALSE);
    } else if (value instanceof Float number) {
      out.writeByte(FLOAT);
      out.writeInt(Float.floatToRawIntBits(number));
    } else if (value instanceof Short number) {
      out.writeByte(SHORT);
      out.writeShort(number);
    } else if (value instanceof Byte number) {
      out.writeByte(BYTE);
      out.writeByte(number);
    } else if (value instanceof Character character) {
      out.writeByte(CHAR);
      out.writeShort(character);
    } else if (value == null) {
      out.writeByte(NULL);
    } else {
      out.writeByte(BYTES);
      out.writeSized((byte[]) value);
    }
  }

  public static @Nullable Object read(ByteReader in) {
    return switch (in.readByte()) {
      case NULL -> null;
      case FALSE -> false;
      case TRUE -> true;
      case BYTE -> in.readByte();
      case SHORT -> in.readShort();
      case CHAR -> (char) in.readShort();
      case INT -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> Float.intBitsToFloat(in.readInt());
      case DOUBLE -> Double.longBitsToDouble(in.readLong());
      case STRING -> in.readText();
      case BYTES -> in.readSized();
      default -> throw unknownType();
    };
  }

  static void skip(ByteReader in) {
    in.skip(
        switch (in.readByte()) {
          case NULL, FALSE, TRUE -> 0;
          case BYTE -> 1;
          case SHORT, CHAR -> Short.BYTES;
          case INT, FLOAT -> Integer.BYTES;
          case LONG, DOUBLE -> Long.BYTES;
          case STRING, BYTES -> in.readSize();
          default -> throw unknownType();
        });
  }

  private static MalformedException unknownType() {
    return new MalformedException("a value is of an unknown type");
  }
}
