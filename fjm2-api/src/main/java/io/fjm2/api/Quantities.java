package io.fjm2.api;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers with units. */
final class Quantities {
  private static final Pattern QUANTITY =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)\\s*([a-z]*)");
  private static final Map<String, Long> BYTES =
      Map.of(
          "",
          1L,
          "b",
          1L,
          "kb",
          1_000L,
          "mb",
          1_000_000L,
          "gb",
          1_000_000_000L,
          "kib",
          1L << 10,
          "mib",
          1L << 20,
          "gib",
          1L << 30);
  private static final Map<String, Long> MILLIS =
      Map.of("", 1L, "ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);
  private static final Map<String, Long> BITS =
      Map.of("", 1L, "kbit", 1_000L, "mbit", 1_000_000L, "gbit", 1_000_000_000L);

  private Quantities() {}

  static long bytes(String text) {
    return parse(text, BYTES);
  }

  static Duration duration(String text) {
    return Duration.ofMillis(within(parse(text, MILLIS), 0, Duration.ofDays(36_500).toMillis()));
  }

  static long bitsPerSecond(String text) {
    long rate = parse(text, BITS);
    return rate == 0 ? 0 : within(rate, 100_000, Long.MAX_VALUE);
  }

  static long within(long value, long min, long max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException(value + " is out of range");
    }
    return value;
  }

  private static long parse(String text, Map<String, Long> units) {
    Matcher matcher = QUANTITY.matcher(text.toLowerCase(Locale.ROOT));
    Long unit = matcher.matches() ? units.get(matcher.group(2)) : null;
    if (unit == null) {
      throw new IllegalArgumentException("not a number with a known unit");
    }
    return Math.round(Double.parseDouble(matcher.group(1)) * unit);
  }
}
