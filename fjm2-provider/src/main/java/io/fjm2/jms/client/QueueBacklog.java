package io.fjm2.jms.client;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.selector.Selector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a temporary queue, for which its consumers compete. None is promised to a
 * consumer ahead of time: a consumer's subscription only gets a bell, on which it comes to look.
 */
final class QueueBacklog {
  private final Subscription feed;
  private final int maxBytes;
  private final Counters counters;

  /** Highest priority first. */
  private final Map<Integer, Deque<Envelope>> byPriority = new TreeMap<>(Comparator.reverseOrder());

  private final List<Reader> readers = new ArrayList<>();
  private long bytes;

  private QueueBacklog(Subscription feed, int maxBytes, Counters counters) {
    this.feed = feed;
    this.maxBytes = maxBytes;
    this.counters = counters;
  }

  static QueueBacklog fedBy(Subscription feed, int maxBytes, Counters counters) {
    QueueBacklog backlog = new QueueBacklog(feed, maxBytes, counters);
    feed.setHandler(backlog::onArrival);
    return backlog;
  }

  /** Takes a subscription that gets no messages of its own. */
  synchronized Source newReader(Subscription bells, @Nullable Selector selector) {
    Reader reader = new Reader(bells, selector);
    readers.add(reader);
    reader.ring();
    return reader;
  }

  synchronized List<Envelope> browse(@Nullable Selector selector) {
    return byPriority.values().stream()
        .flatMap(Deque::stream)
        .filter(message -> !hasExpired(message) && (selector == null || selector.accepts(message)))
        .toList();
  }

  /** A full queue takes no arrivals, so no reader may ever be rung to find what has expired. */
  synchronized void dropExpiredIfFull() {
    if (bytes >= maxBytes) {
      byPriority.values().forEach(level -> level.removeIf(this::dropIfExpired));
    }
  }

  private synchronized void onArrival(Envelope message) {
    store(message, false);
  }

  private void store(Envelope message, boolean atFront) {
    Deque<Envelope> level =
        byPriority.computeIfAbsent(message.style().priority(), priority -> new ArrayDeque<>());
    if (atFront) {
      level.addFirst(message);
    } else {
      level.addLast(message);
    }
    resize(message.footprint());
    for (Reader reader : readers) {
      if (reader.wants(message)) {
        reader.ring();
      }
    }
  }

  /** While the queue is full, arrivals stay in the feed, which holds the senders back. */
  private void resize(long change) {
    boolean wasFull = bytes >= maxBytes;
    bytes += change;
    if (wasFull != bytes >= maxBytes) {
      feed.setHandler(wasFull ? this::onArrival : null);
    }
  }

  private static boolean hasExpired(Envelope message) {
    return message.expiration() != 0 && message.hasExpired(System.currentTimeMillis());
  }

  /** Accounts for a message that has expired, which the caller then removes. */
  private boolean dropIfExpired(Envelope message) {
    boolean expired = hasExpired(message);
    if (expired) {
      resize(-message.footprint());
      counters.increment(Counter.EXPIRED_MESSAGES);
    }
    return expired;
  }

  private final class Reader extends Source {
    private final @Nullable Selector selector;
    private boolean rung;

    Reader(Subscription bells, @Nullable Selector selector) {
      super(bells);
      this.selector = selector;
    }

    boolean wants(Envelope message) {
      return selector == null || selector.accepts(message);
    }

    void ring() {
      if (!rung) {
        rung = true;
        subscription.requeue(BELL);
      }
    }

    @Override
    @Nullable Envelope claim(Envelope bell) {
      synchronized (QueueBacklog.this) {
        rung = false;
        Envelope message = removeFirstWanted();
        if (message != null && bytes > 0) {
          ring();
        }
        return message;
      }
    }

    private @Nullable Envelope removeFirstWanted() {
      for (Deque<Envelope> level : byPriority.values()) {
        for (Iterator<Envelope> entries = level.iterator(); entries.hasNext(); ) {
          Envelope message = entries.next();
          if (dropIfExpired(message)) {
            entries.remove();
          } else if (wants(message)) {
            entries.remove();
            resize(-message.footprint());
            return message;
          }
        }
      }
      return null;
    }

    @Override
    void giveBack(List<Envelope> messages) {
      synchronized (QueueBacklog.this) {
        for (int i = messages.size() - 1; i >= 0; i--) {
          store(messages.get(i), true);
        }
      }
    }

    @Override
    void close() {
      synchronized (QueueBacklog.this) {
        readers.remove(this);
      }
      super.close();
    }
  }
}
