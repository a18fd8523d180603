package io.fjm2.jms.selector;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** LIKE, matched without a regular expression, whose backtracking a pattern could blow up. */
final class Like implements Expression {
  static final int NO_ESCAPE = -1;

  private static final int ANY_ONE = -2;
  private static final int ANY_RUN = -3;

  private final Field field;

  /** Code points and wildcards. */
  private final int[] pattern;

  /** Throws {@link IllegalArgumentException} if the text ends with the escape character. */
  Like(Field field, String text, int escape) {
    this.field = field;
    IntStream.Builder parts = IntStream.builder();
    boolean escaped = false;
    for (int c : text.codePoints().toArray()) {
      if (escaped) {
        parts.add(c);
      } else if (c != escape) {
        parts.add(
            switch (c) {
              case '_' -> ANY_ONE;
              case '%' -> ANY_RUN;
              default -> c;
            });
      }
      escaped = !escaped && c == escape;
    }
    if (escaped) {
      throw new IllegalArgumentException("nothing follows the escape");
    }
    pattern = parts.build().toArray();
  }

  @Override
  public @Nullable Object evaluate(MessageFields message) {
    return message.get(field) instanceof String text ? matches(text) : null;
  }

  /** On a mismatch, only the latest % needs to take one more character. */
  private boolean matches(String text) {
    int part = 0;
    int afterRun = -1;
    int runEnd = 0;
    for (int at = 0; at < text.length(); ) {
      int c = text.codePointAt(at);
      if (part < pattern.length && pattern[part] == ANY_RUN) {
        afterRun = ++part;
        if (part == pattern.length) {
          return true;
        }
        runEnd = at;
      } else if (part < pattern.length && (pattern[part] == c || pattern[part] == ANY_ONE)) {
        part++;
        at += Character.charCount(c);
      } else if (afterRun >= 0) {
        part = afterRun;
        runEnd += Character.charCount(text.codePointAt(runEnd));
        at = runEnd;
      } else {
        return false;
      }
    }
    while (part < pattern.length && pattern[part] == ANY_RUN) {
      part++;
    }
    return part == pattern.length;
  }
}
