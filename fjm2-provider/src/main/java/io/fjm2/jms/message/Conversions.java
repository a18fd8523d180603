package io.fjm2.jms.message;

import io.fjm2.jms.Errors;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.jms.codec.Values;
import jakarta.jms.MessageFormatException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The conversion table for properties, maps and streams (JMS 3.5.4, 3.11.3). Null is treated as the
 * type's {@code valueOf(String)} treats it, exceptions included.
 */
final class Conversions {
  private Conversions() {}

  static boolean toBoolean(@Nullable Object value) throws MessageFormatException {
    return value instanceof Boolean truth ? truth : Boolean.parseBoolean(text(value, "boolean"));
  }

  static byte toByte(@Nullable Object value) throws MessageFormatException {
    return value instanceof Byte number ? number : Byte.parseByte(text(value, "byte"));
  }

  static short toShort(@Nullable Object value) throws MessageFormatException {
    return value instanceof Short || value instanceof Byte
        ? ((Number) value).shortValue()
        : Short.parseShort(text(value, "short"));
  }

  static int toInt(@Nullable Object value) throws MessageFormatException {
    return value instanceof Integer || value instanceof Short || value instanceof Byte
        ? ((Number) value).intValue()
        : Integer.parseInt(text(value, "int"));
  }

  static long toLong(@Nullable Object value) throws MessageFormatException {
    return value instanceof Long
            || value instanceof Integer
            || value instanceof Short
            || value instanceof Byte
        ? ((Number) value).longValue()
        : Long.parseLong(text(value, "long"));
  }

  static float toFloat(@Nullable Object value) throws MessageFormatException {
    return value instanceof Float number ? number : Float.parseFloat(text(present(value), "float"));
  }

  static double toDouble(@Nullable Object value) throws MessageFormatException {
    return value instanceof Double || value instanceof Float
        ? ((Number) value).doubleValue()
        : Double.parseDouble(text(present(value), "double"));
  }

  static char toChar(@Nullable Object value) throws MessageFormatException {
    if (present(value) instanceof Character character) {
      return character;
    }
    throw mismatch(present(value), "char");
  }

  static @Nullable String toString(@Nullable Object value) throws MessageFormatException {
    if (value instanceof byte[]) {
      throw mismatch(value, "String");
    }
    return Objects.toString(value, null);
  }

  static byte @Nullable [] toBytes(@Nullable Object value) throws MessageFormatException {
    if (value == null || value instanceof byte[]) {
      return (byte[]) value;
    }
    throw mismatch(value, "byte[]");
  }

  static MessageFormatException unsupported(Object value, String allowed) {
    return new MessageFormatException(
        "A " + value.getClass().getTypeName() + " does not fit here: use " + allowed + ".");
  }

  static void checkBodyValue(@Nullable Object value) throws MessageFormatException {
    if (value != null && !Values.isSupported(value)) {
      throw unsupported(value, "a boxed primitive, a String or a byte[]");
    }
  }

  static MessageFormatException malformed(MalformedException cause) {
    return Errors.causedBy(
        new MessageFormatException(
            "The message cannot be read, as " + cause.getMessage() + ": check its publisher."),
        cause);
  }

  static void checkName(@Nullable String name) {
    if (name == null || name.isEmpty()) {
      throw new IllegalArgumentException("The name is null or empty: give one.");
    }
  }

  private static Object present(@Nullable Object value) {
    return Objects.requireNonNull(value, "The value is missing or null.");
  }

  private static @Nullable String text(@Nullable Object value, String wanted)
      throws MessageFormatException {
    if (value == null || value instanceof String) {
      return (String) value;
    }
    throw mismatch(value, wanted);
  }

  private static MessageFormatException mismatch(Object value, String wanted) {
    return new MessageFormatException(
        "A value of type "
            + value.getClass().getSimpleName()
            + " cannot be read as "
            + wanted
            + ".");
  }
}
