package io.fjm2.bus.inbox;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import org.jspecify.annotations.Nullable;

/** Messages of one priority that change hands together. Short-lived, and so cheap to collect. */
final class Batch {
  /** Roughly what a message costs in objects, beside its payload. */
  private static final int OVERHEAD_BYTES = 80;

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

  static long sizeOf(Envelope message) {
    return OVERHEAD_BYTES + (long) message.payload().length;
  }

  boolean accepts(Style style) {
    return count < messages.length
        && style.priority() == priority
        && (style.delayMs() > 0) == delayed;
  }

  void add(Envelope message) {
    messages[count++] = message;
    bytes += sizeOf(message);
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
