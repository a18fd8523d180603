package io.fjm2.jms.selector;

import io.fjm2.jms.selector.Lexer.Kind;
import io.fjm2.jms.selector.Lexer.Token;
import jakarta.jms.InvalidSelectorException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Parses the selector grammar by recursive descent, and refuses what can never be well typed. */
final class Parser {
  private static final int MAX_LENGTH = 65_536;
  private static final int MAX_DEPTH = 100;

  private final Lexer lexer;
  private Token token;
  private int depth;

  private interface Rule {
    Expression parse() throws InvalidSelectorException;
  }

  private Parser(String text) throws InvalidSelectorException {
    lexer = new Lexer(text);
    token = lexer.next();
  }

  static Expression parse(String text) throws InvalidSelectorException {
    if (text.length() > MAX_LENGTH) {
      throw new InvalidSelectorException(
          "The selector is over " + MAX_LENGTH + " characters: split it among several consumers.");
    }
    Parser parser = new Parser(text);
    Expression condition = parser.typed(ValueType.BOOLEAN, parser::disjunction);
    parser.expect(Kind.END, "an operator or the end");
    return condition;
  }

  private Expression disjunction() throws InvalidSelectorException {
    return chain("OR", this::conjunction);
  }

  private Expression conjunction() throws InvalidSelectorException {
    return chain("AND", this::negation);
  }

  private Expression chain(String word, Rule operand) throws InvalidSelectorException {
    int start = token.position();
    Expression first = operand.parse();
    if (!at(word)) {
      return first;
    }
    List<Expression> terms = new ArrayList<>(List.of(require(ValueType.BOOLEAN, first, start)));
    while (accept(word)) {
      terms.add(typed(ValueType.BOOLEAN, operand));
    }
    return new Expression.Junction(word.equals("OR"), terms);
  }

  private Expression negation() throws InvalidSelectorException {
    return accept("NOT")
        ? new Expression.Not(nested(() -> typed(ValueType.BOOLEAN, this::negation)))
        : predicate();
  }

  private Expression predicate() throws InvalidSelectorException {
    int start = token.position();
    Expression left = sum();
    for (Comparison.Operator operator : Comparison.Operator.values()) {
      if (accept(operator.symbol)) {
        return operator.isOrdering()
            ? new Comparison(
                operator,
                require(ValueType.NUMBER, left, start),
                typed(ValueType.NUMBER, this::sum))
            : new Comparison(operator, left, typed(left.type(), this::sum));
      }
    }
    if (accept("IS")) {
      boolean negated = accept("NOT");
      expect("NULL");
      return negatedIf(negated, new Expression.IsNull(field(left, start)));
    }
    boolean negated = accept("NOT");
    if (accept("BETWEEN")) {
      return between(negated, require(ValueType.NUMBER, left, start));
    }
    if (accept("IN")) {
      return negatedIf(negated, in(field(left, start)));
    }
    if (accept("LIKE")) {
      return negatedIf(negated, like(field(left, start)));
    }
    if (negated) {
      throw expected("BETWEEN, IN or LIKE");
    }
    return left;
  }

  private Expression between(boolean negated, Expression value) throws InvalidSelectorException {
    Expression low = typed(ValueType.NUMBER, this::sum);
    expect("AND");
    Expression high = typed(ValueType.NUMBER, this::sum);
    return new Expression.Junction(
        negated,
        List.of(
            new Comparison(
                negated ? Comparison.Operator.LESS : Comparison.Operator.AT_LEAST, value, low),
            new Comparison(
                negated ? Comparison.Operator.GREATER : Comparison.Operator.AT_MOST, value, high)));
  }

  private Expression in(Field field) throws InvalidSelectorException {
    Set<String> choices = new HashSet<>();
    expect("(");
    do {
      choices.add(string().text());
    } while (accept(","));
    expect(")");
    return new Expression.In(field, choices);
  }

  private Expression like(Field field) throws InvalidSelectorException {
    Token pattern = string();
    int escape = Like.NO_ESCAPE;
    if (accept("ESCAPE")) {
      Token given = string();
      if (given.text().codePoints().count() != 1) {
        throw lexer.error(given.position(), "the escape must be one character");
      }
      escape = given.text().codePointAt(0);
    }
    try {
      return new Like(field, pattern.text(), escape);
    } catch (IllegalArgumentException e) {
      throw lexer.error(pattern.position(), "the pattern ends with its escape character");
    }
  }

  private Expression sum() throws InvalidSelectorException {
    return arithmetic("+", "-", () -> arithmetic("*", "/", this::signed));
  }

  private Expression arithmetic(String one, String other, Rule operand)
      throws InvalidSelectorException {
    int start = token.position();
    int outerDepth = depth;
    Expression left = operand.parse();
    while (at(one) || at(other)) {
      descend();
      char operator = advance().text().charAt(0);
      left =
          new Arithmetic(
              operator, require(ValueType.NUMBER, left, start), typed(ValueType.NUMBER, operand));
    }
    depth = outerDepth;
    return left;
  }

  private Expression signed() throws InvalidSelectorException {
    if (!at("+") && !at("-")) {
      return primary();
    }
    String sign = advance().text();
    if (token.kind() == Kind.NUMBER) {
      return number(sign);
    }
    Expression factor = new Expression.Literal(sign.equals("-") ? -1 : 1);
    return new Arithmetic('*', factor, nested(() -> typed(ValueType.NUMBER, this::signed)));
  }

  private Expression primary() throws InvalidSelectorException {
    if (accept("(")) {
      Expression inner = nested(this::disjunction);
      expect(")");
      return inner;
    }
    if (at("TRUE") || at("FALSE")) {
      return new Expression.Literal(advance().text().equals("TRUE"));
    }
    return switch (token.kind()) {
      case NAME -> new Field(advance().text());
      case STRING -> new Expression.Literal(advance().text());
      case NUMBER -> number("");
      default ->
          throw expected(at("NULL") ? "a value (to test for NULL, write IS NULL)" : "a value");
    };
  }

  /** Takes the sign with the digits, since the lowest long has no positive twin. */
  private Expression number(String sign) throws InvalidSelectorException {
    Token digits = advance();
    try {
      return new Expression.Literal(Numbers.parse(sign, digits.text()));
    } catch (NumberFormatException e) {
      throw lexer.error(digits.position(), "this is not a number in the range of long or double");
    }
  }

  private Expression nested(Rule rule) throws InvalidSelectorException {
    descend();
    Expression inner = rule.parse();
    depth--;
    return inner;
  }

  private void descend() throws InvalidSelectorException {
    if (++depth > MAX_DEPTH) {
      throw lexer.error(token.position(), "it nests over " + MAX_DEPTH + " deep; simplify it");
    }
  }

  private Expression typed(ValueType type, Rule rule) throws InvalidSelectorException {
    int start = token.position();
    return require(type, rule.parse(), start);
  }

  private Expression require(ValueType type, Expression expression, int start)
      throws InvalidSelectorException {
    if (expression.type() != type && expression.type() != ValueType.ANY && type != ValueType.ANY) {
      throw lexer.error(start, "expected " + type.description);
    }
    return expression;
  }

  private Field field(Expression expression, int start) throws InvalidSelectorException {
    if (expression instanceof Field field) {
      return field;
    }
    throw lexer.error(start, "expected the name of a property or header");
  }

  private static Expression negatedIf(boolean negated, Expression condition) {
    return negated ? new Expression.Not(condition) : condition;
  }

  private Token string() throws InvalidSelectorException {
    return expect(Kind.STRING, "a string in single quotes");
  }

  private boolean at(String symbol) {
    return token.kind() == Kind.SYMBOL && token.text().equals(symbol);
  }

  private boolean accept(String symbol) throws InvalidSelectorException {
    boolean found = at(symbol);
    if (found) {
      advance();
    }
    return found;
  }

  private void expect(String symbol) throws InvalidSelectorException {
    if (!accept(symbol)) {
      throw expected(symbol);
    }
  }

  private Token expect(Kind kind, String description) throws InvalidSelectorException {
    if (token.kind() != kind) {
      throw expected(description);
    }
    return advance();
  }

  private Token advance() throws InvalidSelectorException {
    Token passed = token;
    token = lexer.next();
    return passed;
  }

  private InvalidSelectorException expected(String what) {
    return lexer.error(token.position(), "expected " + what);
  }
}
