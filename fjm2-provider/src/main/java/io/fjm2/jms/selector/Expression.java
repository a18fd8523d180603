package io.fjm2.jms.selector;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A part of a selector. Its value is null where SQL says NULL or unknown. */
interface Expression {

  @Nullable Object evaluate(MessageFields message);

  default ValueType type() {
    return ValueType.BOOLEAN;
  }

  record Literal(Object value) implements Expression {
    @Override
    public Object evaluate(MessageFields message) {
      return value;
    }

    @Override
    public ValueType type() {
      if (value instanceof Number) {
        return ValueType.NUMBER;
      }
      return value instanceof String ? ValueType.STRING : ValueType.BOOLEAN;
    }
  }

  /** OR if {@code any}, else AND: one term that equals {@code any} decides. */
  record Junction(boolean any, List<Expression> terms) implements Expression {
    @Override
    public @Nullable Object evaluate(MessageFields message) {
      boolean unknown = false;
      for (int i = 0; i < terms.size(); i++) {
        if (!(terms.get(i).evaluate(message) instanceof Boolean truth)) {
          unknown = true;
        } else if (truth == any) {
          return any;
        }
      }
      return unknown ? null : !any;
    }
  }

  record Not(Expression operand) implements Expression {
    @Override
    public @Nullable Object evaluate(MessageFields message) {
      return operand.evaluate(message) instanceof Boolean truth ? !truth : null;
    }
  }

  record IsNull(Field field) implements Expression {
    @Override
    public Object evaluate(MessageFields message) {
      return message.get(field) == null;
    }
  }

  /** Unknown for a value that is no string, so that NOT IN does not match it either. */
  record In(Field field, Set<String> choices) implements Expression {
    @Override
    public @Nullable Object evaluate(MessageFields message) {
      return message.get(field) instanceof String text ? choices.contains(text) : null;
    }
  }
}
