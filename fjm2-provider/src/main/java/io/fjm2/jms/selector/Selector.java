package io.fjm2.jms.selector;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Filter;
import jakarta.jms.InvalidSelectorException;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer wants of a topic: a selector, and with noLocal, not its own connection's sends.
 */
public final class Selector implements Filter {
  private static final Expression ALWAYS = new Expression.Literal(true);

  /** Accepts no message. */
  public static final Selector NOTHING = new Selector("FALSE", new Expression.Literal(false), null);

  final String text;
  final Expression condition;
  final @Nullable Object excludedSender;

  private Selector(String text, Expression condition, @Nullable Object excludedSender) {
    this.text = text;
    this.condition = condition;
    this.excludedSender = excludedSender;
  }

  /**
   * Compiles a selector.
   *
   * @param text null or blank for no condition
   * @param excludedSender the {@link Envelope#localSender} whose messages are unwanted, if any
   * @return null if every message is wanted
   */
  public static @Nullable Selector parse(@Nullable String text, @Nullable Object excludedSender)
      throws InvalidSelectorException {
    if (text == null || text.isBlank()) {
      return excludedSender == null ? null : new Selector("", ALWAYS, excludedSender);
    }
    return new Selector(text, Parser.parse(text), excludedSender);
  }

  /** Evaluates it without an index. */
  public boolean accepts(Envelope message) {
    return !excludes(message) && new MessageFields(message).satisfy(condition);
  }

  @SuppressWarnings("ReferenceEquality") // a sender is known by its identity
  boolean excludes(Envelope message) {
    return excludedSender != null && excludedSender == message.localSender();
  }

  @Override
  public <T> Index<T> newIndex() {
    return new SelectorIndex<>();
  }
}
