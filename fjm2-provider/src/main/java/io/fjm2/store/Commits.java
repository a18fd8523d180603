package io.fjm2.store;

import io.fjm2.api.admin.Refusals;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.destination.Fjm2Destination;
import io.fjm2.store.queue.Ledger;
import io.fjm2.store.queue.StoredQueue;
import io.fjm2.store.queue.Taker;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.QueueName;
import io.fjm2.store.wire.Refusal;
import io.fjm2.store.wire.StoredMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Carries out the numbered requests: each wholly or not at all, and once however often it comes.
 */
final class Commits {
  private record Acknowledged(@Nullable StoredQueue queue, long consumer, Keys keys) {}

  private record Entry(long queue, long key) {}

  private record Routed(StoredMessage message, List<StoredQueue> subscriptions) {}

  private final Ledger ledger;
  private final Catalog catalog;
  private final Refusals<Refusal> sendsRefused =
      new Refusals<>(Refusal.class, LoggerFactory.getLogger(Commits.class)::warn);

  Commits(Ledger ledger, Catalog catalog) {
    this.ledger = ledger;
    this.catalog = catalog;
  }

  /** Returns whether the client is waiting for the outcome. */
  boolean execute(Attachment from, int type, ByteReader in) throws IOException {
    long number = in.readLong();
    int flags = in.readByte();
    if (number > from.outcomes.decided()) {
      int before = ledger.journal.batchBytes();
      Refusal refusal;
      if (from.channel.wasTruncated()) {
        refusal = Refusal.TOO_LARGE;
      } else if (type == Protocol.COMMIT) {
        refusal = commit(from, flags, in);
      } else {
        refusal = empty(QueueName.read(in), type == Protocol.DELETE);
      }
      from.outcomes.decide(number, refusal);
      from.recordOwed |= refusal != null || ledger.journal.batchBytes() != before;
    }
    return (flags & Protocol.LAZY) == 0;
  }

  private @Nullable Refusal commit(Attachment from, int flags, ByteReader in) throws IOException {
    List<Acknowledged> consumed = new ArrayList<>();
    for (long queue = in.readNumber(); queue != 0; queue = in.readNumber()) {
      consumed.add(new Acknowledged(ledger.find(queue), in.readNumber(), Keys.read(in)));
    }
    List<Routed> sent = new ArrayList<>(1);
    long bytes = 0;
    while (in.remaining() > 0) {
      StoredMessage message = StoredMessage.read(in);
      boolean toQueue = Fjm2Destination.queueNameAt(message.address()) != null;
      List<StoredQueue> subscriptions =
          toQueue ? List.of() : ledger.subscriptionsFor(message, from.hello.name());
      if (toQueue || !subscriptions.isEmpty()) {
        sent.add(new Routed(message, subscriptions));
        bytes += message.length();
      }
    }
    Refusal refusal = bytes == 0 ? null : check(sent, bytes, flags, consumed);
    if (refusal != null) {
      sendsRefused.add(refusal, from.node, "a send to the store, as " + refusal.text);
      return refusal;
    }
    if ((flags & Protocol.ATOMIC) != 0 && !holdsAll(from, consumed)) {
      return Refusal.NOT_HELD;
    }
    for (Acknowledged each : consumed) {
      for (int i = 0; each.queue() != null && i < each.keys().size(); i++) {
        ledger.remove(each.queue(), each.keys().get(i));
      }
      from.takers.computeIfPresent(
          each.consumer(), (id, taker) -> taker.isFinished() ? null : taker);
    }
    for (Routed each : sent) {
      String queue = Fjm2Destination.queueNameAt(each.message().address());
      ledger.add(
          each.message(), queue == null ? each.subscriptions() : List.of(ledger.queue(queue)));
    }
    return null;
  }

  /**
   * A full store lets a transaction through that consumes half of what it sends, or relays would
   * jam.
   */
  private @Nullable Refusal check(
      List<Routed> sent, long bytes, int flags, List<Acknowledged> consumed) throws IOException {
    if (!ledger.hasRoomForQueues(sent.size()) && !ledger.hasRoomForQueues(countNewQueues(sent))) {
      return Refusal.TOO_MANY;
    }
    Refusal refusal = ledger.checkRoom(bytes, (flags & Protocol.MOVE) != 0);
    if (refusal == null) {
      return null;
    }
    long freed = 0;
    for (Acknowledged each : consumed) {
      freed += each.queue() == null ? 0 : each.queue().bytesOf(each.keys());
    }
    return 2 * freed >= bytes ? ledger.checkRoom(bytes, true) : refusal;
  }

  private int countNewQueues(List<Routed> sent) {
    return (int)
        sent.stream()
            .map(each -> Fjm2Destination.queueNameAt(each.message().address()))
            .filter(name -> name != null && ledger.find(QueueName.ofQueue(name)) == null)
            .distinct()
            .count();
  }

  /** A message that the session was given twice, across a broken link, counts as lost to it. */
  private boolean holdsAll(Attachment from, List<Acknowledged> consumed) {
    Set<Entry> distinct = new HashSet<>();
    for (Acknowledged each : consumed) {
      StoredQueue queue = each.queue();
      Taker taker = from.takers.get(each.consumer());
      for (int i = 0; queue != null && i < each.keys().size(); i++) {
        long key = each.keys().get(i);
        if (!ledger.dispatch.isFreeFor(queue, key, taker)
            || !distinct.add(new Entry(queue.id, key))) {
          return false;
        }
      }
    }
    return true;
  }

  private @Nullable Refusal empty(QueueName name, boolean delete) {
    StoredQueue queue = ledger.find(name);
    if (queue == null) {
      return Refusal.NOT_FOUND;
    }
    if (!delete) {
      ledger.purge(queue);
    } else if (queue.consumers() > 0) {
      return Refusal.IN_USE;
    } else {
      catalog.delete(queue);
    }
    return null;
  }
}
