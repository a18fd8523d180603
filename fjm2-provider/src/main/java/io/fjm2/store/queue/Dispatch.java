package io.fjm2.store.queue;

import static java.util.Objects.requireNonNull;

import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hands messages to consumers in turn, as far as their credit goes, and takes them back. */
public final class Dispatch {
  /** What one round may read, so that requests never wait long. */
  private static final long ROUND_BYTES = 8 << 20;

  private static final long TURN_BYTES = 1 << 20;
  private static final int BROWSE_BYTES = 256 << 10;

  /** What looking at an entry counts towards those limits. */
  private static final int ENTRY_COST = 64;

  private final Ledger ledger;
  private final Set<StoredQueue> stirred = new LinkedHashSet<>();

  /** By number. */
  private final List<@Nullable Taker> takers = new ArrayList<>();

  private final BitSet numbers = new BitSet();

  Dispatch(Ledger ledger) {
    this.ledger = ledger;
    takers.add(null);
    numbers.set((int) Index.READY);
  }

  /** Notes that a queue may have something to deliver. */
  public void stir(StoredQueue queue) {
    if (queue.consumers() > 0) {
      stirred.add(queue);
    }
  }

  public boolean isBusy() {
    return !stirred.isEmpty();
  }

  public boolean isBusy(StoredQueue queue) {
    return stirred.contains(queue);
  }

  public boolean hasRoomForTaker() {
    return numbers.nextClearBit(0) <= Index.MAX_OWNER;
  }

  /**
   * Adds a consumer.
   *
   * @param asked as the client gave it, with a queue consumer's selector
   * @param kept what it was given before its link broke, and keeps if nobody else has it
   */
  public Taker open(StoredQueue queue, long id, Definition asked, Keys kept, Taker.Outlet outlet) {
    Selector selector = asked.isQueue() ? asked.compile() : null;
    int number = numbers.nextClearBit(0);
    Taker taker = new Taker(queue, id, number, selector == null ? "" : asked.selector(), outlet);
    numbers.set(number);
    if (number == takers.size()) {
      takers.add(taker);
    } else {
      takers.set(number, taker);
    }
    queue.join(taker, selector);
    for (int i = 0; i < kept.size(); i++) {
      if (queue.index.find(kept.get(i)) && queue.index.owner() == Index.READY) {
        give(taker);
      }
    }
    return taker;
  }

  public void credit(Taker taker, long messages, long bytes) {
    taker.messageCredit += messages;
    taker.byteCredit += bytes;
    stir(taker.queue);
  }

  /** Gives a consumer nothing more; returns whether it was open. */
  public boolean close(Taker taker) {
    boolean wasOpen = taker.open;
    if (wasOpen) {
      taker.open = false;
      taker.queue.leave(taker);
      retireIfFinished(taker);
    }
    return wasOpen;
  }

  /**
   * Takes back a consumer's credit, and the messages that its application has not seen.
   *
   * @param seen the others
   * @param failed whether those go back too, counted as delivered
   */
  public void reset(Taker taker, Keys seen, boolean failed) {
    taker.messageCredit = 0;
    taker.byteCredit = 0;
    seen.sort();
    Index index = taker.queue.index;
    Keys held = index.ownedBy(taker.number, taker.held);
    for (int i = 0; i < held.size() && index.find(held.get(i)); i++) {
      boolean wasSeen = seen.contains(held.get(i));
      if (failed || !wasSeen) {
        takeBack(taker, index.deliveries() + (wasSeen ? 1 : 0));
      }
    }
  }

  /**
   * Ends a consumer that is out of touch. Its application may have seen any of its messages, so all
   * count as delivered. If it died, the first is the likely cause and alone moves towards the
   * dead-letter queue.
   *
   * @return whether it was open
   */
  public boolean abandon(Taker taker, boolean died) {
    Index index = taker.queue.index;
    Keys held = index.ownedBy(taker.number, taker.held);
    for (int i = 0; i < held.size() && index.find(held.get(i)); i++) {
      takeBack(taker, Math.max(1, index.deliveries() + (died && i == 0 ? 1 : 0)));
    }
    return close(taker);
  }

  /** Says whether a message is still there, and is nobody's but this consumer's. */
  public boolean isFreeFor(StoredQueue queue, long key, @Nullable Taker taker) {
    return queue.index.find(key)
        && (queue.index.owner() <= Index.READY || takers.get((int) queue.index.owner()) == taker);
  }

  /** Delivers for a bounded time. */
  public void run(long nowMs) throws IOException {
    for (long spent = 0; spent < ROUND_BYTES && !stirred.isEmpty(); ) {
      StoredQueue queue = stirred.iterator().next();
      stirred.remove(queue);
      long cost = serve(queue, nowMs);
      if (cost >= TURN_BYTES) {
        stirred.add(queue);
      }
      spent += cost;
    }
  }

  private long serve(StoredQueue queue, long nowMs) throws IOException {
    Index index = queue.index;
    long cost = 0;
    for (int idle = 0; idle < queue.scans.size() && cost < TURN_BYTES; ) {
      Scan scan = queue.scans.removeFirst();
      queue.scans.addLast(scan);
      Taker taker = scan.hungry();
      long key = taker == null ? Scan.END : scan.next(index);
      if (taker == null || key == Scan.END) {
        idle++;
        continue;
      }
      idle = 0;
      cost += ENTRY_COST;
      if (index.owner() == Index.READY && index.wakeAt() > nowMs) {
        byte[] message = ledger.read(index);
        cost += message.length;
        if (accepts(scan.selector, message, index)) {
          give(taker);
          taker.deliveries++;
          taker.messageCredit--;
          taker.byteCredit -= message.length;
          taker.outlet.deliver(taker, key, index.deliveries(), message);
          scan.rotate();
        }
      }
    }
    return cost;
  }

  /**
   * Writes some of the messages from a key on, each after its count of deliveries.
   *
   * @return the key to go on from, or 0 at the end
   */
  public long browse(StoredQueue queue, @Nullable Selector selector, long from, ByteWriter out)
      throws IOException {
    Index index = queue.index;
    long nowMs = System.currentTimeMillis();
    long key = from;
    for (long cost = 0; cost < TURN_BYTES && out.length() < BROWSE_BYTES; cost += ENTRY_COST) {
      if (!index.seek(key)) {
        return 0;
      }
      key = index.key() + 1;
      if (index.owner() != Index.DELAYED && index.wakeAt() > nowMs) {
        byte[] message = ledger.read(index);
        cost += message.length;
        if (accepts(selector, message, index)) {
          out.writeNumber(index.deliveries());
          out.write(message, 0, message.length);
        }
      }
    }
    return key;
  }

  void onRemoved(long owner) {
    if (owner > Index.READY) {
      Taker taker = requireNonNull(takers.get((int) owner));
      taker.held--;
      retireIfFinished(taker);
    }
  }

  void onEmptied(StoredQueue queue) {
    for (int number = 0; number < takers.size(); number++) {
      Taker taker = takers.get(number);
      if (taker != null && taker.queue == queue) {
        taker.held = 0;
        retireIfFinished(taker);
      }
    }
  }

  private static boolean accepts(@Nullable Selector selector, byte[] message, Index index) {
    return selector == null || selector.accepts(Ledger.parse(message).toHead(index.deliveries()));
  }

  /**
   * The journal counts it as delivered from now on, in case the store dies before it hears more.
   */
  private void give(Taker taker) {
    Index index = taker.queue.index;
    index.setOwner(taker.number, index.wakeAt());
    taker.held++;
    if (index.deliveries() == 0) {
      ledger.changes.deliveries(taker.queue, index.key(), 1);
    }
  }

  private void takeBack(Taker taker, int deliveries) {
    StoredQueue queue = taker.queue;
    Index index = queue.index;
    index.setOwner(Index.READY, index.wakeAt());
    index.setDeliveries(deliveries);
    ledger.changes.deliveries(queue, index.key(), deliveries);
    queue.onReady(index.key());
    ledger.onReady(queue);
    onRemoved(taker.number);
  }

  private void retireIfFinished(Taker taker) {
    if (taker.isFinished()) {
      takers.set(taker.number, null);
      numbers.clear(taker.number);
    }
  }
}
