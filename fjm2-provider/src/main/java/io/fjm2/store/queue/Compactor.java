package io.fjm2.store.queue;

import io.fjm2.store.journal.Journal;
import io.fjm2.store.journal.Segment;
import io.fjm2.store.journal.SegmentReader;
import io.fjm2.store.queue.Changes.Holder;
import io.fjm2.store.wire.StoredMessage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reclaims space. Only the oldest segment is ever deleted, so an acknowledgement always outlives
 * its message. Once over half of the journal is waste, what that segment still holds is written
 * again at the end.
 */
final class Compactor implements Changes.Visitor, Closeable {
  private static final int STEP_BYTES = 4 << 20;

  private final Journal journal;
  private final Holdings holdings;
  private final Changes changes;
  private @Nullable SegmentReader reader;

  Compactor(Journal journal, Holdings holdings, Changes changes) {
    this.journal = journal;
    this.holdings = holdings;
    this.changes = changes;
  }

  /** Does a bounded amount of work; returns whether it did any, which then needs a commit. */
  boolean step() throws IOException {
    Segment oldest = journal.oldest();
    if (oldest == journal.newest()) {
      return false;
    }
    if (oldest.heldBytes == 0) {
      close();
      holdings.oldestSegment = Math.max(holdings.oldestSegment, oldest.number + 1);
      holdings.writeCounters(journal.batch());
      return true;
    }
    long excess = journal.bytes() - holdings.heldBytes - 2L * Journal.SEGMENT_BYTES;
    // A full disk cannot wait for half: acknowledgements alone would use up its margin.
    boolean wasteful = excess > holdings.heldBytes || (excess > 0 && !journal.hasRoomFor(0));
    if ((reader == null && !wasteful) || !journal.hasRoomToMove(oldest.heldBytes + STEP_BYTES)) {
      return false;
    }
    if (reader == null) {
      reader = new SegmentReader(oldest);
    }
    for (long end = (long) reader.position() + STEP_BYTES;
        oldest.heldBytes > 0 && reader.position() < end; ) {
      if (!reader.next((body, location) -> Changes.read(body, location, this))) {
        throw reader.badRecord();
      }
    }
    return true;
  }

  /** Deletes what the record just committed has declared free. */
  void onCommitted() throws IOException {
    while (journal.oldest().number < holdings.oldestSegment) {
      journal.deleteOldest();
    }
  }

  @Override
  public void onMessage(long key, List<Holder> former, StoredMessage message, long location) {
    List<Holder> holders = new ArrayList<>();
    for (Holder holder : former) {
      StoredQueue queue = holdings.byId.get(holder.queue());
      if (queue != null && queue.index.find(key) && queue.index.location() == location) {
        int atLeast = queue.index.owner() > Index.READY ? 1 : 0;
        holders.add(new Holder(queue.id, Math.max(atLeast, queue.index.deliveries())));
      }
    }
    if (!holders.isEmpty()) {
      holdings.onMessage(key, holders, message, changes.message(key, holders, message));
    }
  }

  @Override
  public void close() throws IOException {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }
}
