package io.fjm2.store.queue;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.store.journal.Disk;
import io.fjm2.store.journal.Journal;
import io.fjm2.store.queue.Changes.Holder;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.Refusal;
import io.fjm2.store.wire.StoredMessage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The store's queues. Each change takes effect at once and joins the journal's batch, so nothing
 * may be told to a client before the next {@link #commit}. For one thread at a time.
 */
public final class Ledger implements Closeable {
  private static final int MAX_QUEUES = 100_000;

  /** The shortest time between two searches for messages that are due or expired. */
  private static final long SWEEP_INTERVAL_MS = 10;

  public final Journal journal;
  public final Dispatch dispatch;

  final Holdings holdings;
  final Changes changes;

  private final Pages pages;
  private final Compactor compactor;
  private final Counters counters;
  private final long quota;
  private long sweepAtMs;
  private long sweptAtMs;

  /** Takes a quota of 0 for none. */
  public Ledger(Path folder, Disk disk, long quota, Counters counters) throws IOException {
    this.quota = quota == 0 ? Long.MAX_VALUE : quota;
    this.counters = counters;
    journal = new Journal(folder, disk);
    pages = new Pages(folder, disk);
    holdings = new Holdings(journal, pages);
    changes = new Changes(journal);
    compactor = new Compactor(journal, holdings, changes);
    dispatch = new Dispatch(this);
  }

  /** Rebuilds the queues from the journal. If that is damaged, it throws and changes no file. */
  public void recover() throws IOException {
    journal.replay((body, location) -> Changes.read(body, location, holdings));
    journal.open(holdings.oldestSegment, holdings::checkpoint);
  }

  public Collection<StoredQueue> queues() {
    return holdings.byId.values();
  }

  public @Nullable StoredQueue find(QueueName name) {
    return holdings.byName.get(name);
  }

  public @Nullable StoredQueue find(long id) {
    return holdings.byId.get(id);
  }

  public boolean hasRoomForQueues(int count) {
    return holdings.byId.size() + count <= MAX_QUEUES;
  }

  public StoredQueue define(Definition definition) {
    long id = holdings.nextQueue;
    holdings.onDefine(id, definition);
    StoredQueue queue = requireNonNull(find(id));
    Changes.define(journal.batch(), queue);
    return queue;
  }

  /** Returns the queue of a name, and makes it if there is none. */
  public StoredQueue queue(String name) {
    StoredQueue queue = find(QueueName.ofQueue(name));
    return queue != null ? queue : define(Definition.ofQueue(name, ""));
  }

  public void purge(StoredQueue queue) {
    changes.purge(queue);
    holdings.onPurge(queue.id);
    dispatch.onEmptied(queue);
  }

  public void delete(StoredQueue queue) {
    changes.delete(queue);
    holdings.onDelete(queue.id);
    dispatch.onEmptied(queue);
  }

  public List<StoredQueue> subscriptionsFor(StoredMessage message, String senderClientId) {
    return holdings.subscriptions.match(message, senderClientId);
  }

  /** Returns why the store cannot take so many bytes of messages, or null if it can. */
  public @Nullable Refusal checkRoom(long bytes, boolean onlyMoved) throws IOException {
    if (onlyMoved) {
      return journal.hasRoomToMove(bytes) ? null : Refusal.DISK_FULL;
    }
    if (holdings.heldBytes + bytes > quota) {
      return Refusal.QUOTA;
    }
    return journal.hasRoomFor(bytes) ? null : Refusal.DISK_FULL;
  }

  /** Writes a message once, for all of these queues. */
  public void add(StoredMessage message, List<StoredQueue> queues) {
    long key = Keys.key(Style.MAX_PRIORITY - message.style().priority(), holdings.nextMessage);
    List<Holder> holders = new ArrayList<>(queues.size());
    for (StoredQueue queue : queues) {
      holders.add(new Holder(queue.id, 0));
    }
    holdings.onMessage(key, holders, message, changes.message(key, holders, message));
    for (StoredQueue queue : queues) {
      onReady(queue);
    }
  }

  /** Removes a message for good, whoever holds it. */
  public void remove(StoredQueue queue, long key) {
    if (queue.index.find(key)) {
      dispatch.onRemoved(queue.index.owner());
      changes.remove(queue, key);
      holdings.removeCurrent(queue.index);
    }
  }

  /** Returns what is known of a link's requests. */
  public Outcomes outcomesOf(long link) {
    Outcomes known = holdings.links.get(link);
    return known == null ? new Outcomes() : known;
  }

  public void record(long link, Outcomes outcomes) {
    holdings.onOutcomes(link, outcomes);
    Changes.outcomes(journal.batch(), link, outcomes);
  }

  public void forget(long link) {
    if (holdings.links.containsKey(link)) {
      holdings.onForget(link);
      changes.forget(link);
    }
  }

  /** Returns when {@link #sweep} next has work. */
  public long sweepAtMs() {
    return Math.max(sweepAtMs, sweptAtMs + SWEEP_INTERVAL_MS);
  }

  /** Frees the delayed messages that are due, and drops those that have expired. */
  public void sweep(long nowMs) throws IOException {
    sweptAtMs = Math.min(sweptAtMs, nowMs); // the clock may have been set back
    if (nowMs < sweepAtMs()) {
      return;
    }
    sweptAtMs = nowMs;
    sweepAtMs = Long.MAX_VALUE;
    for (StoredQueue queue : queues()) {
      if (queue.index.nextWakeAt() <= nowMs) {
        wake(queue, queue.index.due(nowMs));
      }
      sweepAtMs = Math.min(sweepAtMs, queue.index.nextWakeAt());
    }
  }

  private void wake(StoredQueue queue, Keys due) throws IOException {
    Index index = queue.index;
    for (int i = 0; i < due.size() && index.find(due.get(i)); i++) {
      if (index.owner() == Index.DELAYED) {
        index.setOwner(Index.READY, parse(read(index)).expiresAt());
        queue.onReady(due.get(i));
        onReady(queue);
      } else {
        remove(queue, due.get(i));
        counters.increment(Counter.EXPIRED_MESSAGES);
      }
    }
  }

  /** Does some compaction; returns whether it did, which then needs a commit. */
  public boolean compact() throws IOException {
    return compactor.step();
  }

  /** Makes all changes durable; returns false if the disk would not take them. */
  public boolean commit() throws IOException {
    if (journal.batchBytes() > 0) {
      if (!journal.commit(holdings::checkpoint)) {
        return false;
      }
      changes.onCommitted();
      compactor.onCommitted();
    }
    return true;
  }

  /**
   * Ends the journal with a record of no worth, so that damage to any other is not taken for a
   * tear.
   */
  public void finish() throws IOException {
    holdings.writeCounters(journal.batch());
    if (commit()) {
      journal.trim();
    }
  }

  void onReady(StoredQueue queue) {
    sweepAtMs = Math.min(sweepAtMs, queue.index.nextWakeAt());
    dispatch.stir(queue);
  }

  /** Reads the message of an index's current entry. */
  byte[] read(Index index) throws IOException {
    byte[] length = new byte[Integer.BYTES];
    journal.read(index.location(), length);
    byte[] message = new byte[Integer.BYTES + ByteBuffer.wrap(length).getInt()];
    journal.read(index.location(), message);
    return message;
  }

  static StoredMessage parse(byte[] message) {
    return StoredMessage.read(new ByteReader(message, 0, message.length));
  }

  @Override
  public void close() throws IOException {
    try (journal;
        pages) {
      compactor.close();
    }
  }
}
