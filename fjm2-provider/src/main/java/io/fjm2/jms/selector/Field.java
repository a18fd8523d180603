package io.fjm2.jms.selector;

import org.jspecify.annotations.Nullable;

/**
 * A property or header. Its name is interned, so that a message's values are cached by identity.
 */
record Field(String name) implements Expression {
  Field {
    name = name.intern();
  }

  @Override
  public @Nullable Object evaluate(MessageFields message) {
    return message.get(this);
  }

  @Override
  public ValueType type() {
    return ValueType.ANY;
  }
}
