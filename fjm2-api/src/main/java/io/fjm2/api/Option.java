package io.fjm2.api;

import java.util.function.Function;

/**
 * One setting in the query of a URL.
 *
 * @param name the name in the URL, matched without regard to case
 * @param expected the values that it takes, worded to follow "expected"
 * @param defaultText the default, as it would be written in a URL
 * @param help what it does
 * @param parser turns text into a value, or throws {@link IllegalArgumentException}
 * @param <T> the type of its value
 */
public record Option<T>(
    String name, String expected, String defaultText, String help, Function<String, T> parser) {

  T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(
          "Bad value '" + text + "' for option " + name + ": expected " + expected + ".", e);
    }
  }
}
