package io.fjm2.bus.core;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.LossEvent;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.RecordSink;
import io.fjm2.norm.receiver.SenderSink;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One lane of one publisher, as it arrives: checks each topic's numbering and delivers. */
final class Inflow implements SenderSink, RecordSink<Cursor> {
  private static final int MAX_CURSORS = 1 << 18;

  /** What is kept of an evicted publisher, to count the loss exactly if it returns. */
  private static final int MAX_DEPARTED_CURSORS = 256;

  /** Allows for the coarseness of a publisher's timestamps. */
  private static final long AGE_SLACK_MS = 2;

  /** A part of a commit; without its message if that was over the size limit. */
  private record Staged(Cursor cursor, long sequence, @Nullable Envelope message) {}

  private final NodeContext node;
  private final Subscribing subscribing;
  private final Upstream upstream;
  private final Origin origin;
  private final RecordReader<Cursor> reader;
  private final Map<Cursor.Key, Cursor> cursors = new HashMap<>();
  private final Cursor.Key probe = new Cursor.Key();
  private @Nullable List<Staged> commit;
  private long commitBytes;

  /** The stream is complete for our interests up to this version. */
  private long admitted;

  Inflow(NodeContext node, Subscribing subscribing, Upstream upstream) {
    this.node = node;
    this.subscribing = subscribing;
    this.upstream = upstream;
    origin = upstream.peer.origin;
    reader = new RecordReader<>(this, node.settings.maxMessageSize());
  }

  void onUnlinked() {
    admitted = 0;
    onStreamBreak();
    if (upstream.peer.saidGoodbye || cursors.size() > MAX_DEPARTED_CURSORS) {
      forgetCursors();
    }
  }

  void forgetCursors() {
    cursors.clear();
  }

  @Override
  public void onStreamData(byte[] data, int offset, int length, int messageStart) {
    reader.read(data, offset, length, messageStart);
  }

  @Override
  public void onStreamBreak() {
    reader.reset();
    commit = null;
  }

  /** The publisher gets no further credit until it knows whom it must hold back for. */
  @Override
  public boolean mayAnswer() {
    return upstream.synced >= subscribing.log.lastHoldVersion();
  }

  @Override
  public InetSocketAddress feedbackAddress(InetSocketAddress source) {
    return upstream.peer.address;
  }

  @Override
  public Cursor topic(byte[] data, int offset, int length) {
    Cursor cursor = cursors.get(probe.set(data, offset, length));
    if (cursor == null) {
      if (++subscribing.cursorCount > MAX_CURSORS) {
        subscribing.forgetCursors();
      }
      cursor = new Cursor(Arrays.copyOfRange(data, offset, offset + length));
      cursors.put(new Cursor.Key().set(cursor.bytes, 0, length), cursor);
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
        new Envelope(origin, cursor.topic, style, id, timestamp, payload, headLength, null, 0);
    if (inCommit) {
      stage(new Staged(cursor, sequence, message), payload.length);
    } else {
      deliver(cursor, sequence, message);
    }
  }

  @Override
  public void onOversized(Cursor cursor, long sequence, boolean inCommit) {
    if (inCommit) {
      stage(new Staged(cursor, sequence, null), Integer.MAX_VALUE);
    } else {
      refuse(cursor, sequence);
    }
  }

  @Override
  public void onCommitBoundary(boolean start) {
    List<Staged> parts = commit;
    commit = start ? new ArrayList<>() : null;
    if (!start && parts != null) {
      parts.forEach(
          part -> deliver(part.cursor(), part.sequence(), requireNonNull(part.message())));
    }
    commitBytes = 0;
  }

  @Override
  public void onAdmit(int nodeId, int link, long version) {
    if (isForUs(nodeId, link)) {
      admitted = Math.max(admitted, version);
    }
  }

  @Override
  public void onTally(int nodeId, int link, Cursor cursor, long nextSequence, long ageMs) {
    if (!isForUs(nodeId, link)) {
      return;
    }
    boolean counted = nextSequence != Cursor.UNKNOWN;
    boolean wanted = counted && wants(cursor);
    long numberedThrough = wanted && cursor.expected != Cursor.UNKNOWN ? cursor.asOf : 0;
    // For newer interests there is no number to compare, so the times decide. Delay on the way can
    // only make us report more.
    long sentAtNs = node.host.nanoTime() - MILLISECONDS.toNanos(Math.max(0, ageMs - AGE_SLACK_MS));
    List<LocalInterest> interests =
        counted
            ? List.of(cursor.targets)
            : Stream.ofNullable(subscribing.router.find(cursor.topic)).toList();
    List<LocalInterest> affected =
        interests.stream()
            .filter(
                interest ->
                    interest.version > numberedThrough
                        && interest.version <= upstream.missedThrough)
            .filter(interest -> interest.settledAtNs <= sentAtNs)
            .toList();
    if (!affected.isEmpty()) {
      report(LossEvent.Cause.CUT_OFF, cursor, OptionalLong.empty(), affected);
    }
    if (wanted) {
      advanceTo(cursor, nextSequence);
    }
  }

  @Override
  public void onInvalid() {
    node.counters.increment(Counter.INVALID_RECORDS);
    commit = null;
  }

  private boolean isForUs(int nodeId, int link) {
    return nodeId == node.settings.nodeId() && link == upstream.link;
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

  private void stage(Staged part, int bytes) {
    commitBytes += (long) bytes + Outflow.COMMIT_OVERHEAD_BYTES;
    if (commitBytes > node.settings.maxMessageSize()) {
      if (commit != null) {
        commit.forEach(earlier -> refuse(earlier.cursor(), earlier.sequence()));
        commit = null;
      }
      refuse(part.cursor(), part.sequence());
    } else if (commit != null) {
      commit.add(part);
    }
  }

  private void deliver(Cursor cursor, long sequence, Envelope message) {
    if (wants(cursor) && advanceTo(cursor, sequence)) {
      cursor.expected++;
      for (LocalInterest interest : cursor.targets) {
        interest.offer(message);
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
      cursor.expected = sequence;
    }
    cursor.asOf = admitted;
    return true;
  }

  private void report(
      LossEvent.Cause cause, Cursor cursor, OptionalLong count, List<LocalInterest> affected) {
    subscribing.router.report(new LossEvent(cause, origin.name(), cursor.topic, count), affected);
  }
}
