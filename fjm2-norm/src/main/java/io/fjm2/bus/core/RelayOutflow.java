package io.fjm2.bus.core;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.Piece;
import io.fjm2.bus.wire.Tally;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes into the lanes of one port of a relay. It never refuses: a lane that is full holds the
 * publishers of its topics back.
 */
final class RelayOutflow {
  /** What may still arrive from a publisher that gets no more answers. */
  private static final long WINDOW_BYTES = 2 << 20;

  private static final int NOTICE_LANE = Lane.of(Style.PLAIN.priority());

  private static final class OpenCommit {
    final Audience everyone;
    long writtenAtNs;

    OpenCommit(Audience everyone, long nowNs) {
      this.everyone = everyone;
      writtenAtNs = nowNs;
    }
  }

  /** The patterns that one topic has held back, until its audience can be written to again. */
  private record Held(Audience audience, List<String> patterns, long relayVersion) {}

  private final RelayPort port;
  private final NodeContext node;
  private final Publishing publishing;
  private final Map<Passage, OpenCommit> commits = new LinkedHashMap<>();
  private final Map<RelayTopics.Topic, Held> held = new LinkedHashMap<>();
  private long bytes;
  private long share = Long.MAX_VALUE - WINDOW_BYTES;

  RelayOutflow(RelayPort port) {
    this.port = port;
    node = port.node;
    publishing = port.core.publishing;
  }

  /** Returns the audience that was written to. */
  Audience write(Passage passage, int laneIndex, RelayTopics.Topic topic, Piece piece) {
    Lane lane = publishing.lanes[laneIndex];
    Audience audience;
    boolean full;
    Lane.Need need;
    lane.lock.lock();
    try {
      audience = audience(lane, topic);
      long start = lane.position();
      boolean named = passage.introduced.add(audience);
      lane.relayed.piece(passage.origin, named, topic.bytes, piece);
      need = lane.owe(audience, start);
      full = lane.obstacle(audience) != null;
    } finally {
      lane.lock.unlock();
    }
    if (need == Lane.Need.WAKING) {
      node.host.wakeLane(laneIndex);
    }
    bytes += piece.bytes().length;
    topic.out.add(piece);
    port.topics.out.add(piece);
    OpenCommit commit = piece.inCommit() ? commits.get(passage) : null;
    if (commit != null) {
      commit.writtenAtNs = node.host.nanoTime();
    }
    if (full || isOverfull()) {
      hold(topic, audience);
    }
    return audience;
  }

  /**
   * Who will want the later parts is not known yet. So every node is owed the whole stream until
   * the end, and can take any break in it to mean that it lacks a part.
   */
  void beginCommit(Passage passage, int laneIndex) {
    Lane lane = publishing.lanes[laneIndex];
    lane.writeFor(
        () -> everyone(lane),
        everyone -> {
          commits.put(passage, new OpenCommit(everyone, node.host.nanoTime()));
          lane.following.add(everyone);
          lane.relayed.commitBoundary(passage.origin, true);
        });
  }

  /**
   * Ends a commit, naming the patterns that it may be short for. With null it is incomplete and
   * gets no end, so that nobody delivers it.
   */
  void endCommit(Passage passage, @Nullable List<String> unserved) {
    OpenCommit commit = commits.remove(passage);
    if (commit != null) {
      Lane lane = commit.everyone.lane;
      if (unserved != null) {
        lane.writeFor(
            () -> commit.everyone,
            _ -> {
              unserved.forEach(pattern -> lane.relayed.unserved(passage.origin, pattern));
              lane.relayed.commitBoundary(passage.origin, false);
            });
      }
      lane.run(() -> lane.following.remove(commit.everyone));
    }
  }

  void endStaleCommits(long nowNs) {
    for (Passage passage : List.copyOf(commits.keySet())) {
      if (nowNs - requireNonNull(commits.get(passage)).writtenAtNs
          > RelayedOrigins.UNFINISHED_LIMIT_NS) {
        endCommit(passage, null);
        doubt(passage.origin, false, TopicNames.REST);
      }
    }
  }

  void tally(Origin origin, int laneIndex, RelayTopics.Topic topic, Tally tally) {
    Lane lane = publishing.lanes[laneIndex];
    lane.writeFor(() -> audience(lane, topic), _ -> lane.relayed.tally(origin, topic.bytes, tally));
  }

  void tallyPattern(Origin origin, byte[] pattern, Tally tally) {
    Lane lane = publishing.lanes[NOTICE_LANE];
    lane.writeFor(() -> everyone(lane), _ -> lane.relayed.tally(origin, pattern, tally));
  }

  void doubt(Origin origin, boolean vanished, String pattern) {
    Lane lane = publishing.lanes[NOTICE_LANE];
    lane.writeFor(() -> everyone(lane), _ -> lane.relayed.doubt(origin, pattern, vanished));
  }

  /** Lets the publishers go on whose topics have room again; returns whether all do. */
  boolean release() {
    if (held.isEmpty()) {
      return true;
    }
    Set<String> patterns = new LinkedHashSet<>();
    for (Iterator<Held> all = held.values().iterator(); all.hasNext() && !isOverfull(); ) {
      Held one = all.next();
      if (one.audience().lane.hasAmpleRoom(one.audience())) {
        patterns.addAll(one.patterns());
        all.remove();
      }
    }
    if (!patterns.isEmpty()) {
      held.values().forEach(still -> still.patterns().forEach(patterns::remove));
      setFull(patterns, false);
    }
    return held.isEmpty();
  }

  /** Measures the memory that the lanes hold. */
  long weigh() {
    bytes = 0;
    for (Lane lane : publishing.lanes) {
      bytes += lane.heldBytes();
    }
    return bytes;
  }

  void limitTo(long shareBytes) {
    share = shareBytes;
  }

  boolean isOverfull() {
    return bytes > share && port.relay.ports.contains(port);
  }

  boolean isBursting() {
    return bytes > share + WINDOW_BYTES && isOverfull();
  }

  /** Ports and interests that have come since the topic was first held must be held too. */
  private void hold(RelayTopics.Topic topic, Audience audience) {
    Held before = held.get(topic);
    if (before != null && before.relayVersion() == port.relay.version) {
      return;
    }
    List<String> patterns =
        Stream.concat(
                before == null ? Stream.empty() : before.patterns().stream(),
                publishing.match(topic.name).stream().map(interest -> interest.added.pattern()))
            .distinct()
            .toList();
    held.put(topic, new Held(audience, patterns, port.relay.version));
    setFull(patterns, true);
    node.host.wakeNode();
  }

  private void setFull(Collection<String> patterns, boolean full) {
    for (RelayPort other : port.others()) {
      patterns.forEach(pattern -> other.interests.setFull(pattern, port, full));
    }
  }

  private Audience audience(Lane lane, RelayTopics.Topic topic) {
    Audience audience = topic.audience;
    if (audience == null || audience.lane != lane || topic.routesVersion != node.routesVersion()) {
      audience =
          lane.audience(publishing.match(topic.name).stream().map(interest -> interest.owner));
      topic.audience = audience;
      topic.routesVersion = node.routesVersion();
    }
    return audience;
  }

  private Audience everyone(Lane lane) {
    return lane.audience(publishing.listeningTo(lane.group()));
  }
}
