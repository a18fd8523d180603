package io.fjm2.bus.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.LossEvent;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Piece;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.Tally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** An inflow that ends here: checks each topic's numbering and delivers. */
final class ConsumerInflow extends Inflow<Cursor> {
  /** What is kept of an evicted publisher, to count the loss exactly if it returns. */
  private static final int MAX_DEPARTED_CURSORS = 256;

  /** Allows for the coarseness of a publisher's timestamps. */
  private static final long AGE_SLACK_MS = 2;

  private final Arrivals own;
  private final Cursor.Key probe = new Cursor.Key();

  /** Those whose commits began in this stream and may be open. */
  private final Set<Arrivals> committing = new HashSet<>();

  private Arrivals current;

  ConsumerInflow(NodeContext node, Subscribing subscribing, Upstream upstream, int lane) {
    super(
        node,
        subscribing,
        upstream,
        lane,
        sink -> RecordReader.whole(sink, node.settings.maxMessageSize()));
    own = new Arrivals(upstream.peer.origin);
    current = own;
  }

  @Override
  void onUnlinked() {
    super.onUnlinked();
    if (upstream.peer.saidGoodbye || own.cursors.size() > MAX_DEPARTED_CURSORS) {
      own.cursors.clear();
    }
  }

  @Override
  Stream<Arrivals> ownArrivals() {
    return Stream.of(own);
  }

  @Override
  void abandonCommits() {
    committing.forEach(arrivals -> arrivals.commit = null);
    committing.clear();
  }

  @Override
  public void onOrigin(long id, String name) {
    current = subscribing.relayed.get(id, lane, own.origin);
    current.heardAtNs = upstream.peer.heardAtNs;
    if (!name.isEmpty() && !name.equals(current.origin.name())) {
      current.origin = new Origin(id, name);
    }
  }

  @Override
  public Cursor topic(byte[] data, int offset, int length) {
    Cursor cursor = current.cursors.get(probe.set(data, offset, length));
    if (cursor == null) {
      subscribing.cursors.makeRoom();
      cursor = new Cursor(Arrays.copyOfRange(data, offset, offset + length));
      cursor.talliedThrough = current == own ? Long.MAX_VALUE : 0;
      current.cursors.put(new Cursor.Key().set(cursor.bytes, 0, length), cursor);
    }
    return cursor;
  }

  @Override
  public boolean wants(Cursor cursor) {
    if (cursor.patternsStamp != subscribing.patternsVersion || cursor.admittedStamp != admitted) {
      route(cursor);
    }
    return cursor.targets.length > 0;
  }

  @Override
  public void onMessage(
      Cursor cursor,
      long sequence,
      Style style,
      long id,
      long timestamp,
      byte[] payload,
      int headLength,
      boolean inCommit) {
    Envelope message =
        new Envelope(
            current.origin, cursor.topic, style, id, timestamp, payload, headLength, null, 0);
    if (inCommit) {
      stage(new Arrivals.Staged(cursor, sequence, message), payload.length);
    } else {
      deliver(cursor, sequence, message, false);
    }
  }

  @Override
  public void onPiece(Cursor cursor, Piece piece) {
    byte[] payload = current.assemble(piece);
    if (payload != null) {
      onMessage(
          cursor,
          piece.sequence(),
          piece.style(),
          piece.id(),
          piece.timestamp(),
          payload,
          piece.headLength(),
          piece.inCommit());
    }
  }

  @Override
  public void onOversized(Cursor cursor, long sequence, boolean inCommit) {
    if (inCommit) {
      stage(new Arrivals.Staged(cursor, sequence, null), Integer.MAX_VALUE);
    } else {
      refuse(cursor, sequence);
    }
  }

  @Override
  public void onCommitBoundary(boolean start) {
    List<Arrivals.Staged> parts = current.commit;
    current.commit = start ? new ArrayList<>() : null;
    current.commitBytes = 0;
    if (start) {
      current.commitAdmitted = admitted;
      current.shortOfCommit.clear();
      committing.removeIf(arrivals -> arrivals.commit == null);
      committing.add(current);
    } else if (parts != null) {
      for (Arrivals.Staged part : parts) {
        deliver(part.cursor(), part.sequence(), requireNonNull(part.message()), true);
      }
    }
  }

  @Override
  public void onTally(Cursor cursor, Tally tally) {
    boolean counted = tally.nextSequence() != Cursor.UNKNOWN;
    boolean wanted = counted && wants(cursor);
    long numberedThrough = wanted && cursor.expected != Cursor.UNKNOWN ? cursor.asOf : 0;
    List<LocalInterest> interests =
        counted
            ? List.of(cursor.targets)
            : Stream.ofNullable(subscribing.router.find(cursor.topic)).toList();
    List<LocalInterest> affected =
        interests.stream()
            .filter(interest -> interest.version > Math.min(numberedThrough, cursor.talliedThrough))
            // Messages that overtook the tally have left its age with nothing to say.
            .filter(interest ->
                hasMissed(interest, tally, interest.version > numberedThrough ? tally.ageMs() : 0))
            .toList();
    if (!affected.isEmpty()) {
      report(LossEvent.Cause.CUT_OFF, cursor, OptionalLong.empty(), affected);
    }
    if (wanted) {
      advanceTo(cursor, tally.nextSequence());
      cursor.onVouched(admitted);
    }
  }

  @Override
  public void onDoubt(String pattern, boolean vanished) {
    subscribing.reportDoubt(current.origin, vanished, pattern, 0);
  }

  @Override
  public void onUnserved(String pattern) {
    LocalInterest interest = subscribing.router.find(pattern);
    if (interest != null) {
      current.shortOfCommit.add(interest);
    }
  }

  @Override
  public void onMark(long mark) {
    // Meant for the gateway.
  }

  /**
   * Where there is no number to compare, the times decide. Delay on the way can only make us report
   * more.
   */
  private boolean hasMissed(LocalInterest interest, Tally tally, long lastSentMsAgo) {
    long lapseMs = withOwnLapse(tally, interest.version).lapseMs();
    long ageMs = Math.max(0, Math.max(lapseMs, lastSentMsAgo) - AGE_SLACK_MS);
    return lapseMs != Tally.NO_LAPSE
        && interest.settledAtNs <= node.host.nanoTime() - MILLISECONDS.toNanos(ageMs);
  }

  private void route(Cursor cursor) {
    List<LocalInterest> matching =
        cursor.valid ? subscribing.router.match(cursor.topic) : List.of();
    if (matching.stream().noneMatch(interest -> interest.version <= cursor.asOf)) {
      cursor.expected = Cursor.UNKNOWN; // a gap across a time without interest is no loss
    }
    cursor.targets =
        matching.stream()
            .filter(interest -> interest.version <= admitted)
            .toArray(LocalInterest[]::new);
    cursor.patternsStamp = subscribing.patternsVersion;
    cursor.admittedStamp = admitted;
  }

  private void stage(Arrivals.Staged part, int bytes) {
    List<Arrivals.Staged> commit = current.commit;
    current.commitBytes += (long) bytes + Outflow.COMMIT_OVERHEAD_BYTES;
    if (current.commitBytes > node.settings.maxMessageSize()) {
      if (commit != null) {
        commit.forEach(earlier -> refuse(earlier.cursor(), earlier.sequence()));
        current.commit = null;
      }
      refuse(part.cursor(), part.sequence());
    } else if (commit != null) {
      commit.add(part);
    }
  }

  private void deliver(Cursor cursor, long sequence, Envelope message, boolean inCommit) {
    if (wants(cursor) && advanceTo(cursor, sequence)) {
      cursor.expected++;
      for (LocalInterest interest : cursor.targets) {
        if (!inCommit
            || (interest.version <= current.commitAdmitted
                && !current.shortOfCommit.contains(interest))) {
          interest.offer(message);
        } else if (interest.settledAtNs != Long.MAX_VALUE) {
          report(LossEvent.Cause.CUT_OFF, cursor, OptionalLong.empty(), List.of(interest));
        }
      }
    }
  }

  private void refuse(Cursor cursor, long sequence) {
    if (wants(cursor) && advanceTo(cursor, sequence)) {
      cursor.expected++;
      report(LossEvent.Cause.TOO_LARGE, cursor, OptionalLong.of(1), List.of(cursor.targets));
    }
  }

  /** Reports any gap before this sequence number; returns false if it is a repeat. */
  private boolean advanceTo(Cursor cursor, long sequence) {
    if (sequence != cursor.expected) {
      if (sequence < cursor.expected) {
        return false;
      }
      if (cursor.expected != Cursor.UNKNOWN) {
        OptionalLong missed = TopicState.distance(cursor.expected, sequence);
        if (missed.orElse(1) > 0) {
          report(LossEvent.Cause.CUT_OFF, cursor, missed, List.of(cursor.targets));
        }
      }
      if (TopicState.isFirst(sequence)) {
        cursor.onVouched(admitted);
      }
      cursor.expected = sequence;
    }
    cursor.asOf = admitted;
    return true;
  }

  private void report(
      LossEvent.Cause cause, Cursor cursor, OptionalLong count, List<LocalInterest> affected) {
    subscribing.router.report(
        new LossEvent(cause, current.origin.name(), cursor.topic, count), affected);
  }
}
