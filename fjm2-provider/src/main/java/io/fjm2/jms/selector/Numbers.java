package io.fjm2.jms.selector;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Java's numeric literals and numeric promotion, which selectors follow. */
final class Numbers {
  enum Width {
    INT,
    LONG,
    FLOAT,
    DOUBLE
  }

  private static final Pattern EXACT = Pattern.compile("(0x\\p{XDigit}+|0b[01]+|\\d+)l?");
  private static final Pattern DIGIT_SEPARATORS =
      Pattern.compile("(?<=\\p{XDigit})_++(?=\\p{XDigit})");

  private Numbers() {}

  /** Returns a Long or a Double, or throws {@link NumberFormatException}. */
  static Number parse(String sign, String literal) {
    String text = DIGIT_SEPARATORS.matcher(literal).replaceAll("").toLowerCase(Locale.ROOT);
    Matcher exact = EXACT.matcher(text);
    if (exact.matches()) {
      String digits = exact.group(1);
      if (digits.startsWith("0x") || digits.startsWith("0b")) {
        long bits = Long.parseUnsignedLong(digits.substring(2), digits.startsWith("0x") ? 16 : 2);
        return sign.equals("-") ? -bits : bits;
      }
      return Long.decode(sign + digits);
    }
    double value =
        text.endsWith("f") ? Float.parseFloat(sign + text) : Double.parseDouble(sign + text);
    if (Double.isInfinite(value)) {
      throw new NumberFormatException("too large");
    }
    return value;
  }

  static Width promote(Number a, Number b) {
    if (a instanceof Double || b instanceof Double) {
      return Width.DOUBLE;
    }
    if (a instanceof Float || b instanceof Float) {
      return Width.FLOAT;
    }
    return a instanceof Long || b instanceof Long ? Width.LONG : Width.INT;
  }
}
