package io.fjm2.bus.message;

import java.util.function.BiConsumer;

/**
 * Chooses which messages enter a subscription's backlog. The bus never evaluates a filter itself:
 * it keeps those of one pattern and class in an index of their own making.
 */
public interface Filter {
  /** Returns an empty index for filters of this class. */
  <T> Index<T> newIndex();

  /**
   * Filters, each with a target. The bus calls it under a lock, often on the network thread, so it
   * must be quick, and must not block or throw whatever bytes a message holds.
   *
   * @param <T> the type of the targets, which are compared by identity
   */
  interface Index<T> {
    void add(Filter filter, T target);

    void remove(Filter filter, T target);

    /** Passes on, once each, the targets whose filter accepts the message. */
    void match(Envelope message, BiConsumer<T, Envelope> matched);
  }
}
