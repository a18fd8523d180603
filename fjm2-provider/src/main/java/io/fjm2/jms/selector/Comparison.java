package io.fjm2.jms.selector;

import org.jspecify.annotations.Nullable;

/** Compares two values. Values of unlike types are neither equal nor unequal (JMS 3.8.1.1). */
record Comparison(Operator operator, Expression left, Expression right) implements Expression {
  private static final int BELOW = 1;
  private static final int SAME = 2;
  private static final int ABOVE = 4;
  private static final int DIFFERENT = 8;
  private static final int UNLIKE = 0;

  /** An operator, with the outcomes that make it true. */
  enum Operator {
    EQUAL("=", SAME),
    UNEQUAL("<>", BELOW | ABOVE | DIFFERENT),
    LESS("<", BELOW),
    AT_MOST("<=", BELOW | SAME),
    GREATER(">", ABOVE),
    AT_LEAST(">=", ABOVE | SAME);

    final String symbol;
    private final int outcomes;

    Operator(String symbol, int outcomes) {
      this.symbol = symbol;
      this.outcomes = outcomes;
    }

    boolean isOrdering() {
      return this != EQUAL && this != UNEQUAL;
    }
  }

  @Override
  public @Nullable Object evaluate(MessageFields message) {
    // The tests of class spare the commonest comparison two calls that cannot be inlined.
    Object a = left instanceof Field field ? message.get(field) : left.evaluate(message);
    Object b = right instanceof Literal literal ? literal.value() : right.evaluate(message);
    return (a == null || b == null) ? null : ((outcome(a, b) & operator.outcomes) != 0);
  }

  private int outcome(Object a, Object b) {
    if (a instanceof Number x && b instanceof Number y) {
      return switch (Numbers.promote(x, y)) {
        case INT, LONG -> order(Long.compare(x.longValue(), y.longValue()), 0);
        case FLOAT -> order(x.floatValue(), y.floatValue());
        case DOUBLE -> order(x.doubleValue(), y.doubleValue());
      };
    }
    if (operator.isOrdering() || a.getClass() != b.getClass()) {
      return UNLIKE;
    }
    return a.equals(b) ? SAME : DIFFERENT;
  }

  private static int order(double x, double y) {
    if (x < y) {
      return BELOW;
    }
    if (x > y) {
      return ABOVE;
    }
    return x == y ? SAME : DIFFERENT;
  }
}
