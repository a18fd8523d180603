package io.fjm2.race;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Lists of {@code name=value} on one line. */
public final class Pairs {
  private Pairs() {}

  /** Reads the pairs in their order; the separator is a regular expression. */
  public static Map<String, String> parse(String text, String separator) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : text.split(separator, -1)) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
      } else if (!pair.isEmpty()) {
        throw new IllegalArgumentException("Expected name=value, not '" + pair + "'.");
      }
    }
    return pairs;
  }

  public static String format(Map<String, String> pairs, String separator) {
    return pairs.entrySet().stream()
        .map(pair -> pair.getKey() + "=" + pair.getValue())
        .collect(Collectors.joining(separator));
  }
}
