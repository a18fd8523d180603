package io.fjm2.store.queue;

import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.store.journal.Journal;
import io.fjm2.store.queue.Changes.Holder;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.StoredMessage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The state that the journal describes. A change is applied by the same method when it is first
 * made and when it is replayed.
 */
final class Holdings implements Changes.Visitor {
  /** Links that ended without a goodbye are remembered until there are this many. */
  private static final int MAX_LINKS = 1 << 16;

  /** At least what a message takes in a record beside itself, or compaction would never end. */
  private static final int CHANGE_BYTES = 12;

  private static final int HOLDER_BYTES = 7;

  final Map<Long, StoredQueue> byId = new LinkedHashMap<>();
  final Map<QueueName, StoredQueue> byName = new HashMap<>();
  final Subscriptions subscriptions = new Subscriptions();

  /** The least recently changed first. */
  final Map<Long, Outcomes> links = new LinkedHashMap<>();

  long nextMessage = 1;
  long nextQueue = 1;
  int oldestSegment = 1;
  long heldBytes;

  private final Journal journal;
  private final Pages pages;

  Holdings(Journal journal, Pages pages) {
    this.journal = journal;
    this.pages = pages;
  }

  /** Writes all but the messages, so that no segment needs an earlier one. */
  void checkpoint(ByteWriter out) {
    writeCounters(out);
    byId.values().forEach(queue -> Changes.define(out, queue));
    links.forEach((link, outcomes) -> Changes.outcomes(out, link, outcomes));
  }

  void writeCounters(ByteWriter out) {
    Changes.counters(out, nextMessage, nextQueue, oldestSegment);
  }

  @Override
  public void onCounters(long message, long queue, int segment) {
    nextMessage = message;
    nextQueue = queue;
    oldestSegment = segment;
  }

  @Override
  public void onDefine(long id, Definition definition) {
    if (!byId.containsKey(id)) {
      StoredQueue queue = new StoredQueue(id, definition, new Index(pages));
      if (!definition.isQueue()) {
        subscriptions.add(queue);
      }
      byId.put(id, queue);
      byName.put(definition.name(), queue);
      nextQueue = Math.max(nextQueue, id + 1);
    }
  }

  @Override
  public void onDelete(long id) {
    onPurge(id);
    StoredQueue queue = byId.remove(id);
    if (queue != null) {
      byName.remove(queue.definition.name());
      if (!queue.definition.isQueue()) {
        subscriptions.remove(queue);
      }
    }
  }

  @Override
  public void onPurge(long id) {
    StoredQueue queue = byId.get(id);
    if (queue != null) {
      queue.index.clear(() -> account(queue.index, -1));
    }
  }

  /** A key that is known already is that of a message which compaction has moved. */
  @Override
  public void onMessage(long key, List<Holder> holders, StoredMessage message, long location) {
    nextMessage = Math.max(nextMessage, Keys.number(key) + 1);
    for (Holder holder : holders) {
      StoredQueue queue = byId.get(holder.queue());
      if (queue == null) {
        throw new MalformedException("it names an unknown queue");
      }
      Index index = queue.index;
      if (index.find(key)) {
        account(index, -1);
      } else {
        index.insert(key);
        index.setDeliveries(holder.deliveries());
        if (message.style().delayMs() > 0) {
          index.setOwner(Index.DELAYED, message.style().deliveryTime(message.timestamp()));
        } else {
          index.setOwner(Index.READY, message.expiresAt());
          queue.onReady(key);
        }
      }
      index.setPlace(location, (message.length() + CHANGE_BYTES) / holders.size() + HOLDER_BYTES);
      account(index, 1);
    }
  }

  @Override
  public void onRemove(long id, long key) {
    StoredQueue queue = byId.get(id);
    if (queue != null && queue.index.find(key)) {
      removeCurrent(queue.index);
    }
  }

  void removeCurrent(Index index) {
    account(index, -1);
    index.remove();
  }

  @Override
  public void onDeliveries(long id, long key, int deliveries) {
    StoredQueue queue = byId.get(id);
    if (queue != null && queue.index.find(key)) {
      queue.index.setDeliveries(deliveries);
    }
  }

  @Override
  public void onOutcomes(long link, Outcomes outcomes) {
    links.remove(link);
    links.put(link, outcomes);
    if (links.size() > MAX_LINKS) {
      links.remove(links.keySet().iterator().next());
    }
  }

  @Override
  public void onForget(long link) {
    links.remove(link);
  }

  private void account(Index index, long sign) {
    journal.segmentAt(index.location()).heldBytes += sign * index.share();
    heldBytes += sign * index.share();
  }
}
