package io.fjm2.jms.selector;

/** What is known of a value before any message is seen. */
enum ValueType {
  BOOLEAN("a condition"),
  NUMBER("a number"),
  STRING("a string"),
  ANY("a value");

  final String description;

  ValueType(String description) {
    this.description = description;
  }
}
