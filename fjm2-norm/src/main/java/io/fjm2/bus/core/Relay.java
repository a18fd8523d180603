package io.fjm2.bus.core;

import io.fjm2.api.Counters;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.random.RandomGenerator;

/**
 * The state machine of a gateway: several nodes, called ports, under one lock. Each port asks its
 * own side for what the other ports' sides want, and passes on what arrives. Safe for any thread.
 */
public final class Relay {
  /** What lies beyond a port. */
  public enum Side {
    /** The gateway's own LAN, or a lone client. */
    LOCAL,
    /** Another gateway. Nothing passes between two of these, so a mesh has no loops. */
    SITE
  }

  /** Roughly what a pattern takes in one port's tables. */
  private static final int INTEREST_BYTES = 1000;

  /** The caches of all ports together then take about a third as much as the messages. */
  private static final int CACHE_BYTES = 2048;

  private static final int MIN_CACHE = 64;

  final ReentrantLock lock = new ReentrantLock();
  final List<RelayPort> ports = new ArrayList<>();
  final long memoryBytes;

  /** Rises when the ports that want some topic may have changed. */
  long version;

  boolean paused;

  /** Takes the memory that messages on their way through may fill. */
  public Relay(long memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  /**
   * Adds a port, to be driven as its {@link RelayPort#core}.
   *
   * @param name what a publisher is told that it waits for while this port is full
   */
  public RelayPort open(
      String name,
      Side side,
      CoreSettings settings,
      CoreHost host,
      RandomGenerator random,
      Counters counters) {
    NodeContext node = new NodeContext(settings, host, counters, this);
    return node.locked(() -> {
      RelayPort port = new RelayPort(this, name, side, node, random);
      ports.add(port);
      version++;
      port.join();
      return port;
    });
  }

  /** While paused, the publishers of every topic that would pass are held back. */
  public void setPaused(boolean value) {
    lock.lock();
    try {
      paused = value;
      ports.forEach(port -> port.interests.reviewHolds());
    } finally {
      lock.unlock();
    }
  }

  /** The tables of interests may take as much memory as the messages. */
  boolean isFullOfInterests() {
    return ports.stream()
            .mapToLong(port -> port.core.publishing.interestCount() + port.interests.size())
            .sum()
        > memoryBytes / INTEREST_BYTES;
  }

  /** Returns how many topics, and how many origins, each port may keep in its caches. */
  int cacheSize() {
    return (int) Math.max(MIN_CACHE, memoryBytes / CACHE_BYTES / Math.max(2, ports.size()));
  }

  /** Marks the ports that hold more than their share of the memory. */
  void weigh() {
    long total = 0;
    for (int i = 0; i < ports.size(); i++) {
      total += ports.get(i).outflow.weigh();
    }
    long share = memoryBytes / (total > memoryBytes ? Math.max(2, 2 * ports.size()) : 2);
    for (int i = 0; i < ports.size(); i++) {
      ports.get(i).outflow.limitTo(share);
    }
  }
}
