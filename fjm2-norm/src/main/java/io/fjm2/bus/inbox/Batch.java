package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import org.jspecify.annotations.Nullable;

/** Messages of one priority that change hands together. Short-lived, and so cheap to collect. */
final class Batch {

  final int priority;
  final boolean delayed;
  final @Nullable Envelope[] messages;
  int count;
  int taken;
  long bytes;
  @Nullable Batch next;

  Batch(Style style, int capacity) {
    this(style.priority(), style.delayMs() > 0, capacity);
  }

  Batch(int priority, boolean delayed, int capacity) {
    this.priority = priority;
    this.delayed = delayed;
    messages = new Envelope[capacity];
  }

  boolean accepts(Style style) {
    return count < messages.length
        && style.priority() == priority
        && (style.delayMs() > 0) == delayed;
  }

  void add(Envelope message) {
    messages[count++] = message;
    bytes += message.footprint();
  }

  Envelope peek() {
    return requireNonNull(messages[taken]);
  }

  Envelope take() {
    Envelope message = peek();
    messages[taken++] = null;
    return message;
  }
}
