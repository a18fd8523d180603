package io.fjm2.jms.client;

import io.fjm2.bus.BusException;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.client.Feed;
import io.fjm2.store.client.Link;
import io.fjm2.store.client.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A session's consumers of the store, for as long as they are open or have messages to settle. */
final class StoredDeliveries {
  private final List<Feed> feeds = new CopyOnWriteArrayList<>();
  private volatile @Nullable Link link;

  void add(Link through, Feed feed) {
    link = through;
    feeds.removeIf(Feed::isDone);
    feeds.add(feed);
  }

  /** Adds all that is unsettled to a request, and returns whether there was any. */
  boolean acknowledgeIn(Request request) {
    boolean any = false;
    for (Feed feed : feeds) {
      any |= feed.acknowledgeIn(request);
    }
    return any;
  }

  void onSettled() {
    feeds.forEach(Feed::onSettled);
  }

  /** Returns once the acknowledgement is on disk. */
  void acknowledge() throws BusException {
    Link through = link;
    if (through == null) {
      return;
    }
    CompletableFuture<Void> outcome;
    // One step, since a listener may be taking further messages on another thread.
    synchronized (through) {
      Request request = Request.commit(new ByteWriter(), 0, "the acknowledgement");
      if (!acknowledgeIn(request)) {
        return;
      }
      outcome = through.submit(request, through.deadlineNs());
      onSettled();
    }
    through.await(outcome);
  }

  void acknowledgeSoon() {
    feeds.forEach(feed -> feed.acknowledgeSoon(false));
  }

  void giveBack() {
    feeds.forEach(feed -> feed.giveBack(true));
  }

  /** Waits until the store knows what has been closed and given back. */
  void sync() {
    Link through = link;
    if (through != null) {
      through.sync();
    }
  }
}
