package io.fjm2.bus.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.LogText;
import java.util.List;

/**
 * The rules for topic names and patterns. Words are separated by dots; in a pattern, the word
 * {@code *} stands for one word and a final {@code >} for the rest, which may be nothing.
 */
public final class TopicNames {
  /** The limit on a name's UTF-8 form. */
  public static final int MAX_BYTES = 255;

  /** Starts names of FJM2's own. They hold no wildcards, and no wildcard matches them. */
  public static final String RESERVED_PREFIX = "$fjm2.";

  /** The rest of a name; by itself, the pattern of all topics. */
  public static final String REST = ">";

  static final String ONE_WORD = "*";

  private TopicNames() {}

  /**
   * Checks a name to subscribe to.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static void checkPattern(String pattern) {
    if (pattern.isBlank()) {
      throw new IllegalArgumentException("The topic name is empty: give one such as prices.usd.");
    }
    if (exceeds(pattern, MAX_BYTES)) {
      throw new IllegalArgumentException(
          "The topic name is over " + MAX_BYTES + " bytes in UTF-8: shorten it.");
    }
    if (!UTF_8.newEncoder().canEncode(pattern)) {
      throw new IllegalArgumentException(
          "The topic name holds half of a surrogate pair: remove it.");
    }
    List<String> words = words(pattern);
    if (words.subList(0, words.size() - 1).contains(REST)) {
      throw new IllegalArgumentException(
          "In '"
              + LogText.printable(pattern)
              + "', > must be the last word: use * for a word in the middle.");
    }
  }

  /**
   * Checks a name to publish to.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static void checkTopic(String topic) {
    checkPattern(topic);
    if (hasWildcard(topic)) {
      throw new IllegalArgumentException(
          "'"
              + LogText.printable(topic)
              + "' has a wildcard, which only subscriptions take: send to one topic.");
    }
  }

  /** Says whether a name's UTF-8 form is over a limit, without encoding a huge one. */
  public static boolean exceeds(String name, int maxBytes) {
    return name.length() > maxBytes || name.getBytes(UTF_8).length > maxBytes;
  }

  public static boolean hasWildcard(String pattern) {
    List<String> words = words(pattern);
    return words.contains(ONE_WORD) || words.contains(REST);
  }

  /** A reserved name is one word, whatever it holds. */
  static List<String> words(String name) {
    return name.startsWith(RESERVED_PREFIX) ? List.of(name) : List.of(name.split("\\.", -1));
  }
}
