package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.Piece;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.Tally;
import java.util.HashSet;
import java.util.Set;

/**
 * An inflow at a gateway: passes everything on as it comes. Numbers are left for the subscriber at
 * the far end to check.
 */
final class RelayInflow extends Inflow<RelayTopics.Topic> {
  /**
   * A blocked stream still gets a little further now and then, or a slow link would get us evicted.
   */
  private static final long PULSE_INTERVAL_NS = SECONDS.toNanos(2);

  private static final long PULSE_NS = MILLISECONDS.toNanos(100);

  private static final int PULSE_SEGMENTS = 4;

  final Marks marks;

  private final RelayPort port;
  private final Set<Passage> committing = new HashSet<>();

  /** The ports that were over their share of the memory when this stream last added to them. */
  private final Set<RelayOutflow> overfull = new HashSet<>();

  private Passage current;
  private long lastPulse;
  private int takenInPulse;

  RelayInflow(RelayPort port, Upstream upstream, int lane) {
    super(port.node, port.core.subscribing, upstream, lane, RecordReader::piecewise);
    this.port = port;
    current = new Passage(upstream.peer.origin);
    marks = new Marks(node, upstream.peer, lane);
  }

  /**
   * Holds stop publishers from writing more, but not what they have written, which may be a message
   * larger than our heap. That has to wait in the publisher.
   */
  boolean isBlocked() {
    overfull.removeIf(outflow -> !outflow.isOverfull());
    return !overfull.isEmpty();
  }

  @Override
  public boolean mayAnswer() {
    return super.mayAnswer()
        && (!isBlocked() || node.host.nanoTime() % PULSE_INTERVAL_NS < PULSE_NS);
  }

  @Override
  public boolean hasRoom() {
    if (overfull.isEmpty() || overfull.stream().noneMatch(RelayOutflow::isBursting)) {
      return true;
    }
    long pulse = node.host.nanoTime() / PULSE_INTERVAL_NS;
    takenInPulse = pulse == lastPulse ? takenInPulse + 1 : 1;
    lastPulse = pulse;
    return takenInPulse <= PULSE_SEGMENTS;
  }

  @Override
  void onUnlinked() {
    super.onUnlinked();
    marks.forget(null);
    overfull.clear();
  }

  @Override
  void abandonCommits() {
    committing.forEach(passage -> endCommit(passage, false));
    committing.clear();
  }

  @Override
  public void onOrigin(long id, String name) {
    current = port.origins.get(id, lane, upstream.peer.origin);
    if (!name.isEmpty() && !name.equals(current.origin.name())) {
      current.origin = new Origin(id, name);
      current.introduced.clear();
    }
  }

  @Override
  public RelayTopics.Topic topic(byte[] data, int offset, int length) {
    return port.topics.get(data, offset, length);
  }

  @Override
  public boolean wants(RelayTopics.Topic topic) {
    port.topics.route(topic);
    return topic.wantedSince <= admitted;
  }

  @Override
  public void onMessage(
      RelayTopics.Topic topic,
      long sequence,
      Style style,
      long id,
      long timestamp,
      byte[] payload,
      int headLength,
      boolean inCommit) {
    onPiece(
        topic,
        new Piece(
            sequence, style, id, timestamp, headLength, inCommit, payload, 0, payload.length));
  }

  @Override
  public void onPiece(RelayTopics.Topic topic, Piece piece) {
    RelayedCommit commit = piece.inCommit() ? current.commit : null;
    if (!wants(topic) || (piece.inCommit() && commit == null)) {
      return;
    }
    topic.in.add(piece);
    port.topics.in.add(piece);
    for (RelayTopics.Topic onward : topic.onward) {
      RelayOutflow outflow = onward.port.outflow;
      if (commit != null && commit.ports.add(onward.port)) {
        outflow.beginCommit(current, lane);
      }
      marks.onWritten(outflow.write(current, lane, onward, piece));
      if (outflow.isOverfull()) {
        overfull.add(outflow);
        port.busy.add(this);
      }
    }
  }

  @Override
  public void onOversized(RelayTopics.Topic topic, long sequence, boolean inCommit) {
    throw new IllegalStateException("A gateway takes messages of any size");
  }

  @Override
  public void onCommitBoundary(boolean start) {
    endCommit(current, !start);
    if (start) {
      current.commit = new RelayedCommit(port, admitted);
      committing.add(current);
    } else {
      committing.remove(current);
    }
  }

  @Override
  public void onTally(RelayTopics.Topic topic, Tally tally) {
    if (tally.nextSequence() == Cursor.UNKNOWN) {
      RelayInterests.Carried carried = port.interests.find(topic.name);
      if (carried != null) {
        Tally onward = withOwnLapse(tally, carried.version);
        port.others()
            .forEach(other -> other.outflow.tallyPattern(current.origin, topic.bytes, onward));
      }
    } else if (wants(topic)) {
      for (RelayTopics.Topic onward : topic.onward) {
        onward.port.outflow.tally(
            current.origin, lane, onward, withOwnLapse(tally, topic.wantedSince));
      }
    }
  }

  @Override
  public void onDoubt(String pattern, boolean vanished) {
    if (pattern.equals(TopicNames.REST) || port.interests.find(pattern) != null) {
      port.doubt(current.origin, vanished, pattern);
    }
  }

  @Override
  public void onUnserved(String pattern) {
    if (current.commit != null && port.interests.find(pattern) != null) {
      current.commit.onUnserved(pattern);
    }
  }

  @Override
  public void onMark(long mark) {
    marks.onMark(mark);
    port.busy.add(this);
  }

  private void endCommit(Passage passage, boolean complete) {
    RelayedCommit commit = passage.commit;
    passage.commit = null;
    if (commit != null) {
      commit.ports.forEach(
          other -> other.outflow.endCommit(passage, complete ? commit.unservedAt(other) : null));
    }
  }
}
