package io.fjm2.jms.selector;

/** What is known of a value before any message is seen. */
enum ValueType {
  BOOLEAN,
  NUMBER,
  STRING,
  ANY
}
