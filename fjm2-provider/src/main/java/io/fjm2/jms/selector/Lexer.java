package io.fjm2.jms.selector;

import io.fjm2.api.LogText;
import jakarta.jms.InvalidSelectorException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a selector into tokens, one at a time. */
final class Lexer {
  enum Kind {
    NAME,
    STRING,
    NUMBER,
    /** An operator, a bracket, or a reserved word in capitals. */
    SYMBOL,
    END
  }

  record Token(Kind kind, String text, int position) {}

  private static final Set<String> RESERVED =
      Set.of("NULL", "TRUE", "FALSE", "NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE");
  private static final Pattern SYMBOL = Pattern.compile("<>|<=|>=|[-+*/=<>(),]");
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX][\\w.]*+(?:(?<=[pP])[-+]\\w++)?|\\.?\\d[\\w.]*+(?:(?<=[eE])[-+]\\w++)?");
  private static final int EXCERPT = 30;

  private final String text;
  private final Matcher symbol;
  private final Matcher number;
  private int position;

  Lexer(String text) {
    this.text = text;
    symbol = SYMBOL.matcher(text);
    number = NUMBER.matcher(text);
  }

  Token next() throws InvalidSelectorException {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    int start = position;
    if (start == text.length()) {
      return new Token(Kind.END, "", start);
    }
    if (text.charAt(start) == '\'') {
      return string(start);
    }
    if (Character.isJavaIdentifierStart(text.codePointAt(start))) {
      return word(start);
    }
    for (Matcher matcher : List.of(symbol, number)) {
      if (matcher.region(start, text.length()).lookingAt()) {
        position = matcher.end();
        return new Token(matcher == symbol ? Kind.SYMBOL : Kind.NUMBER, matcher.group(), start);
      }
    }
    throw error(
        start,
        switch (text.charAt(start)) {
          case '"' -> "strings take single quotes";
          case '!' -> "write <> for 'not equal', and NOT to negate";
          case '&', '|' -> "write AND or OR";
          default -> "this character has no meaning here";
        });
  }

  private Token word(int start) {
    while (position < text.length() && Character.isJavaIdentifierPart(text.codePointAt(position))) {
      position = text.offsetByCodePoints(position, 1);
    }
    String word = text.substring(start, position);
    String capitals = word.toUpperCase(Locale.ROOT);
    return RESERVED.contains(capitals)
        ? new Token(Kind.SYMBOL, capitals, start)
        : new Token(Kind.NAME, word, start);
  }

  private Token string(int start) throws InvalidSelectorException {
    do {
      position = text.indexOf('\'', position + 1) + 1;
      if (position == 0) {
        throw error(start, "this string has no closing quote");
      }
    } while (text.startsWith("'", position));
    return new Token(
        Kind.STRING, text.substring(start + 1, position - 1).replace("''", "'"), start);
  }

  InvalidSelectorException error(int at, String problem) {
    String before = text.substring(Math.max(0, at - EXCERPT), at);
    String after = text.substring(at, Math.min(text.length(), at + EXCERPT));
    return new InvalidSelectorException(
        LogText.printable(
            "Bad selector at position "
                + (at + 1)
                + ": "
                + problem
                + ": "
                + before
                + "[here]"
                + after));
  }
}
