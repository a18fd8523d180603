package io.fjm2.bus.inbox;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Filter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** All of a node's subscriptions to one pattern. Guarded by the node's lock. */
public final class LocalInterest {
  private static final BiConsumer<Feed, Envelope> OFFER = Feed::offer;

  private record FilterGroup(Class<?> type, Filter.Index<Feed> index) {}

  public final String pattern;

  /** The version of the node's interests that added this one. */
  public long version;

  /** When its first subscriber was told that it is in force; {@link Long#MAX_VALUE} until then. */
  public long settledAtNs = Long.MAX_VALUE;

  final Set<Feed> feeds = new LinkedHashSet<>();

  /** The feeds that are full and hold publishers back. */
  final Set<Feed> holders = new LinkedHashSet<>();

  private final List<Feed> unfiltered = new ArrayList<>(1);
  private final List<FilterGroup> filtered = new ArrayList<>(0);

  LocalInterest(String pattern) {
    this.pattern = pattern;
  }

  /** Stages a message for each subscription that accepts it, until {@link Router#handOver}. */
  public void offer(Envelope message) {
    for (int i = 0; i < unfiltered.size(); i++) {
      unfiltered.get(i).offer(message);
    }
    for (int i = 0; i < filtered.size(); i++) {
      filtered.get(i).index().match(message, OFFER);
    }
  }

  /** Returns the name of a consumer that a send must wait for, or null if there is none. */
  public @Nullable String holder(@Nullable Inbox senderInbox) {
    if (holders.isEmpty()) {
      return null;
    }
    for (Feed feed : holders) {
      if (!isOwn(feed, senderInbox)) {
        return feed.settings.name();
      }
    }
    return null;
  }

  /** Says whether a listener has filled its own backlog so far that it must not add more. */
  public boolean isOverdrawn(@Nullable Inbox senderInbox) {
    return !holders.isEmpty()
        && holders.stream()
            .anyMatch(feed -> isOwn(feed, senderInbox) && feed.subscription.isOverdrawn());
  }

  void add(Feed feed) {
    feeds.add(feed);
    Filter filter = feed.settings.filter();
    if (filter == null) {
      unfiltered.add(feed);
    } else {
      indexFor(filter).add(filter, feed);
    }
  }

  void remove(Feed feed) {
    feeds.remove(feed);
    Filter filter = feed.settings.filter();
    if (filter == null) {
      unfiltered.remove(feed);
    } else {
      indexFor(filter).remove(filter, feed);
    }
  }

  private Filter.Index<Feed> indexFor(Filter filter) {
    for (FilterGroup group : filtered) {
      if (group.type() == filter.getClass()) {
        return group.index();
      }
    }
    Filter.Index<Feed> index = filter.newIndex();
    filtered.add(new FilterGroup(filter.getClass(), index));
    return index;
  }

  /** A stop pauses a connection's inboxes and then waits for its listeners, so they all count. */
  private static boolean isOwn(Feed feed, @Nullable Inbox senderInbox) {
    Inbox inbox = feed.subscription.inbox;
    return senderInbox != null
        && senderInbox.isListenerThread()
        && (inbox == senderInbox || (inbox.isPaused() && senderInbox.isPaused()));
  }
}
