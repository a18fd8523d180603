package io.fjm2.bus.inbox;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.bus.message.PatternTree;
import io.fjm2.bus.message.TopicNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's subscriptions, by pattern. Its public methods need the node's lock to be held. */
public final class Router {
  /** Hears, under the node's lock, what publishers or people must be told. */
  public interface Listener {
    void onAdded(LocalInterest interest);

    void onRemoved(LocalInterest interest);

    /** The consumer that holds a pattern's publishers back has changed; null for none. */
    void onHolder(LocalInterest interest, @Nullable String consumer);

    void onLoss(LossEvent event, Set<LossListener> affected);
  }

  /**
   * Starts the topics of links, such as the store's: their two ends find and repair gaps
   * themselves, so no loss is reported on them.
   */
  public static final String LINK_PREFIX = TopicNames.RESERVED_PREFIX + "link.";

  private final Lock lock;
  private final Listener listener;
  private final LongSupplier wallClockMs;
  private final Counters counters;
  private final Map<String, LocalInterest> byPattern = new HashMap<>();
  private final PatternTree<LocalInterest> tree = new PatternTree<>();
  private final List<Feed> staged = new ArrayList<>();
  private final Set<Feed> full = new HashSet<>();

  public Router(Lock nodeLock, Listener listener, LongSupplier wallClockMs, Counters counters) {
    lock = nodeLock;
    this.listener = listener;
    this.wallClockMs = wallClockMs;
    this.counters = counters;
  }

  public Subscription subscribe(Inbox inbox, SubscriptionSettings settings) {
    LocalInterest known = byPattern.get(settings.pattern());
    LocalInterest interest = known == null ? new LocalInterest(settings.pattern()) : known;
    Subscription subscription =
        new Subscription(this, interest, inbox, settings, new Backlog(wallClockMs, counters));
    interest.add(subscription.feed);
    if (known == null) {
      byPattern.put(interest.pattern, interest);
      tree.add(interest.pattern, interest);
      listener.onAdded(interest);
    }
    return subscription;
  }

  public @Nullable LocalInterest find(String pattern) {
    return byPattern.get(pattern);
  }

  public Collection<LocalInterest> interests() {
    return byPattern.values();
  }

  public List<LocalInterest> match(String topic) {
    return tree.match(topic);
  }

  /** Returns the subscriptions that report their losses to this listener. */
  @SuppressWarnings("ReferenceEquality") // the very listener, whatever its equals says
  public List<Subscription> subscriptionsOf(LossListener losses) {
    return feedsOf(interests())
        .filter(feed -> feed.settings.losses() == losses)
        .map(feed -> feed.subscription)
        .toList();
  }

  /** Makes what has been offered visible to consumers, and wakes them. */
  public void handOver() {
    for (int next = 0; next < staged.size(); ) {
      next = handOverRun(next);
    }
    for (int i = 0; i < staged.size(); i++) {
      Feed feed = staged.get(i);
      setFull(feed, feed.filledBacklog);
    }
    staged.clear();
  }

  /** Hands over staged feeds while they share an inbox, with one wake-up; returns the next one. */
  private int handOverRun(int first) {
    Inbox inbox = staged.get(first).subscription.inbox;
    int next = first;
    inbox.lock.lock();
    try {
      while (next < staged.size() && staged.get(next).subscription.inbox == inbox) {
        staged.get(next++).handOver();
      }
    } finally {
      inbox.unlockAndWake();
    }
    return next;
  }

  public boolean hasFullBacklog() {
    return !full.isEmpty();
  }

  /** Lets expiry relieve the full backlogs, and reports what they have dropped. */
  public void tick() {
    for (Feed feed : List.copyOf(full)) {
      feed.reportDrops();
      setFull(feed, feed.subscription.isStillFull(feed.seenExpiring));
    }
  }

  /** Reports a loss to every subscription of these interests. */
  public void report(LossEvent event, Collection<LocalInterest> interests) {
    Set<LossListener> affected =
        feedsOf(interests)
            .filter(feed -> !feed.interest.pattern.startsWith(LINK_PREFIX))
            .map(feed -> feed.settings.losses())
            .collect(Collectors.toSet());
    if (!affected.isEmpty() || interests.isEmpty()) {
      report(event, affected);
    }
  }

  void report(LossEvent event, Set<LossListener> affected) {
    counters.countLoss(event);
    listener.onLoss(event, affected);
  }

  void onStaged(Feed feed) {
    staged.add(feed);
  }

  /** Takes the node's lock itself. */
  void recheck(Feed feed) {
    lock.lock();
    try {
      setFull(feed, !feed.removed && feed.subscription.isStillFull(false));
    } finally {
      lock.unlock();
    }
  }

  /** Takes the node's lock itself. */
  void remove(Feed feed) {
    lock.lock();
    try {
      if (feed.removed) {
        return;
      }
      feed.removed = true;
      setFull(feed, false);
      LocalInterest interest = feed.interest;
      interest.remove(feed);
      if (interest.feeds.isEmpty()) {
        byPattern.remove(interest.pattern);
        tree.remove(interest.pattern, interest);
        listener.onRemoved(interest);
      }
    } finally {
      lock.unlock();
    }
  }

  private void setFull(Feed feed, boolean isFull) {
    if (feed.full == isFull) {
      return;
    }
    feed.full = isFull;
    mark(full, feed, isFull);
    if (feed.settings.dropWhenFull()) {
      feed.reportDrops();
    } else {
      counters.add(Counter.SLOW_CONSUMER_HOLDS, isFull ? 1 : 0);
      mark(feed.interest.holders, feed, isFull);
      listener.onHolder(feed.interest, feed.interest.holder(null));
    }
  }

  private static void mark(Set<Feed> set, Feed feed, boolean member) {
    if (member) {
      set.add(feed);
    } else {
      set.remove(feed);
    }
  }

  private static Stream<Feed> feedsOf(Collection<LocalInterest> interests) {
    return interests.stream().flatMap(interest -> interest.feeds.stream());
  }
}
