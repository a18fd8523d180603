package io.fjm2.store.queue;

import static java.util.Objects.requireNonNull;

import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.Definition;
import io.fjm2.store.wire.Keys;
import io.fjm2.store.wire.QueueStatus;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A queue or a subscription: its messages and its open consumers. */
public final class StoredQueue {
  public final long id;
  public final Definition definition;

  final Index index;

  /** In the order of their turns. */
  final ArrayDeque<Scan> scans = new ArrayDeque<>(1);

  private final Map<String, Scan> scanBySelector = new HashMap<>(2);
  private int consumers;

  StoredQueue(long id, Definition definition, Index index) {
    this.id = id;
    this.definition = definition;
    this.index = index;
  }

  public int consumers() {
    return consumers;
  }

  public QueueStatus status() {
    return new QueueStatus(definition, index.size(), consumers);
  }

  /** Returns what removing these messages would free. */
  public long bytesOf(Keys keys) {
    long bytes = 0;
    for (int i = 0; i < keys.size(); i++) {
      bytes += index.find(keys.get(i)) ? index.share() : 0;
    }
    return bytes;
  }

  /** Returns the ways to its open consumers. */
  public List<Taker.Outlet> outlets() {
    return scans.stream().flatMap(scan -> scan.takers.stream()).map(taker -> taker.outlet).toList();
  }

  void join(Taker taker, @Nullable Selector selector) {
    Scan scan = scanBySelector.computeIfAbsent(taker.selector, text -> new Scan(selector));
    if (scan.takers.isEmpty()) {
      scans.add(scan);
    }
    scan.takers.add(taker);
    consumers++;
  }

  void leave(Taker taker) {
    Scan scan = requireNonNull(scanBySelector.get(taker.selector));
    scan.takers.remove(taker);
    if (scan.takers.isEmpty()) {
      scanBySelector.remove(taker.selector);
      scans.remove(scan);
    }
    consumers--;
  }

  void onReady(long key) {
    for (Scan scan : scans) {
      scan.onReady(key);
    }
  }
}
