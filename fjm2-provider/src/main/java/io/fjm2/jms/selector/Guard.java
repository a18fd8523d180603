package io.fjm2.jms.selector;

/**
 * A test on one field that an index can look up. It may pass a value that its selector then
 * refuses, but never the reverse: so numbers are compared as doubles, and ranges include their
 * ends.
 */
sealed interface Guard {
  String name();

  /** The field equals a string, a boolean or a number, given as its {@link #keyOf}. */
  record Equal(String name, Object key) implements Guard {}

  record Range(String name, double low, double high) implements Guard {}

  static Object keyOf(Object value) {
    return value instanceof Number number ? (Object) asDouble(number) : value;
  }

  /** Adding zero turns -0.0 into 0.0, which {@link Double#equals} would tell apart. */
  static double asDouble(Number number) {
    return number.doubleValue() + 0.0;
  }
}
