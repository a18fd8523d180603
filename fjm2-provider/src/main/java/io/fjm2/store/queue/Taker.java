package io.fjm2.store.queue;

/** A consumer, as its queue sees it. Once closed it lives on until it holds nothing. */
public final class Taker {
  /** The way to the consumer's connection. */
  public interface Outlet {
    /** If it says no, it must call {@link Dispatch#stir} once that may have changed. */
    boolean hasRoom();

    void deliver(Taker taker, long key, int redeliveries, byte[] message);
  }

  public final StoredQueue queue;

  /** Its connection's name for it. */
  public final long id;

  /** Rises whenever the client throws away what it has prefetched. */
  public long generation;

  public long deliveries;

  /** The store's name for it, in indexes. */
  final int number;

  final String selector;
  final Outlet outlet;
  long held;
  long messageCredit;
  long byteCredit;
  boolean open = true;

  Taker(StoredQueue queue, long id, int number, String selector, Outlet outlet) {
    this.queue = queue;
    this.id = id;
    this.number = number;
    this.selector = selector;
    this.outlet = outlet;
  }

  public boolean isFinished() {
    return !open && held == 0;
  }

  /** Says whether it has asked for messages that it has not been sent. */
  public boolean hasCredit() {
    return messageCredit > 0 && byteCredit > 0;
  }
}
