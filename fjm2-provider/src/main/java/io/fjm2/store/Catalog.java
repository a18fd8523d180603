package io.fjm2.store;

import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.queue.Ledger;
import io.fjm2.store.queue.StoredQueue;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Markers;
import io.fjm2.store.wire.QueueName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes and ends subscriptions, and keeps their {@link Markers} in step. */
final class Catalog {
  private record Marker(Subscription interest, Set<StoredQueue> users) {}

  private final Bus bus;
  private final Inbox unread = new Inbox();
  private final Ledger ledger;
  private final Map<String, Marker> markers = new HashMap<>();

  /** Shared subscriptions with a consumer that is out of touch, and for how many beats. */
  private final Map<StoredQueue, Integer> waiting = new HashMap<>();

  Catalog(Bus bus, Ledger ledger) throws BusException {
    this.bus = bus;
    this.ledger = ledger;
    for (StoredQueue queue : ledger.queues()) {
      mark(queue);
      onLostConsumer(queue);
    }
  }

  StoredQueue define(Definition definition) throws BusException {
    StoredQueue queue = ledger.define(definition);
    try {
      mark(queue);
    } catch (BusException e) {
      ledger.delete(queue);
      throw e;
    }
    return queue;
  }

  /** Says whether every reachable publisher knows to send a subscription its messages. */
  boolean isInForce(StoredQueue queue) {
    return queue.definition.isQueue() || bus.isInForce(markerOf(queue));
  }

  void delete(StoredQueue queue) {
    ledger.delete(queue);
    waiting.remove(queue);
    Marker marker = queue.definition.isQueue() ? null : markers.get(markerOf(queue));
    if (marker != null && marker.users().remove(queue) && marker.users().isEmpty()) {
      marker.interest().close();
      markers.remove(markerOf(queue));
    }
  }

  /** JMS 8.3.2: a shared subscription that is not durable ends with its last consumer. */
  void onClosedConsumer(StoredQueue queue) {
    if (isShared(queue) && queue.consumers() == 0 && !waiting.containsKey(queue)) {
      delete(queue);
    }
  }

  /** Gives the consumers of such a subscription the time to come back. */
  void onLostConsumer(StoredQueue queue) {
    if (isShared(queue)) {
      waiting.put(queue, 0);
    }
  }

  void beat() {
    for (StoredQueue queue : List.copyOf(waiting.keySet())) {
      if (waiting.merge(queue, 1, Integer::sum) > Server.MAX_SILENT_BEATS) {
        waiting.remove(queue);
        onClosedConsumer(queue);
      }
    }
  }

  private static boolean isShared(StoredQueue queue) {
    return queue.definition.name().kind() == QueueName.Kind.SHARED;
  }

  private void mark(StoredQueue queue) throws BusException {
    if (!queue.definition.isQueue()) {
      String topic = markerOf(queue);
      Marker marker = markers.get(topic);
      if (marker == null) {
        marker =
            new Marker(
                bus.beginSubscribing(topic, unread, Selector.NOTHING, "the store"),
                new HashSet<>());
        markers.put(topic, marker);
      }
      marker.users().add(queue);
    }
  }

  private static String markerOf(StoredQueue queue) {
    return Markers.ofPattern(queue.definition.pattern());
  }
}
