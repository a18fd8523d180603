package io.fjm2.jms.selector;

import org.jspecify.annotations.Nullable;

/** One of + - * /. It is unknown if an operand is no number, or an exact number is divided by 0. */
record Arithmetic(char operator, Expression left, Expression right) implements Expression {
  @Override
  public ValueType type() {
    return ValueType.NUMBER;
  }

  @Override
  public @Nullable Object evaluate(MessageFields message) {
    if (!(left.evaluate(message) instanceof Number a
        && right.evaluate(message) instanceof Number b)) {
      return null;
    }
    boolean undefined = operator == '/' && b.longValue() == 0;
    return switch (Numbers.promote(a, b)) {
      case INT -> undefined ? null : (int) exact(a.longValue(), b.longValue());
      case LONG -> undefined ? null : exact(a.longValue(), b.longValue());
      case FLOAT -> (float) approximate(a.floatValue(), b.floatValue());
      case DOUBLE -> approximate(a.doubleValue(), b.doubleValue());
    };
  }

  private long exact(long a, long b) {
    return switch (operator) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '*' -> a * b;
      default -> a / b;
    };
  }

  private double approximate(double a, double b) {
    return switch (operator) {
      case '+' -> a + b;
      case '-' -> a - b;
      case '*' -> a * b;
      default -> a / b;
    };
  }
}
