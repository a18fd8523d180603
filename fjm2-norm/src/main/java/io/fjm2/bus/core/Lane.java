package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.bus.inbox.SpinLock;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.wire.RecordWriter;
import io.fjm2.bus.wire.RelayWriter;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.sender.Member;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.StreamWriter;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of a node's outgoing streams, with its lock. */
public final class Lane implements Transmitter.Source {
  /** What a thread that has written should do once it holds no lock. */
  enum Need {
    NOTHING,
    WAKING,
    HELP
  }

  /** The lanes of one group. */
  public static final int COUNT = 3;

  static final CompletableFuture<Void> CONFIRMED = CompletableFuture.completedFuture(null);

  private static final int FLOOD_WRITES = 24;
  private static final long FLOOD_NAP_NS = MICROSECONDS.toNanos(50);

  /** A longer message takes its writer so long to make that the lane's thread had better send. */
  private static final int MAX_HELPED_SEGMENTS = 128;

  final SpinLock lock = new SpinLock();
  final int index;

  /** Its place in the arrays of a {@link TopicState}. */
  final int slot;

  final RelayWriter relayed;

  /** At a gateway, the audiences that are owed every segment until a commit ends. */
  final List<Audience> following = new ArrayList<>(0);

  private final NodeContext node;
  private final long keptAsideBytes;
  private final NormSender sender;
  private final StreamWriter stream;
  private final RecordWriter records;
  private final Map<List<Downstream>, Audience> audiences = new HashMap<>();
  private final Confirmations confirmations = new Confirmations();
  private long audiencesVersion;
  private long marks;
  private long deadlineNs = Long.MAX_VALUE;
  private boolean writerWaits;

  /** Sends since the lane last ran dry. */
  private long writes;

  /** Whether the lane has run dry, so that the next write must wake it. */
  private boolean asleep = true;

  Lane(NodeContext node, int index, RateBudget budget) {
    this.node = node;
    this.index = index;
    slot = index < COUNT ? index : COUNT + index % COUNT;
    sender = new NormSender(node.settings.lane(index), budget, index % COUNT, node.counters);
    stream = sender.stream();
    records = new RecordWriter(stream);
    relayed = new RelayWriter(stream, records);
    keptAsideBytes = node.relay == null ? NormSender.KEPT_ASIDE_BYTES : node.relay.memoryBytes / 4;
  }

  /** Returns the lane for a priority: 0 for 0 to 3, 1 for 4 to 6, 2 for 7 to 9. */
  static int of(int priority) {
    return priority < 4 ? 0 : priority < 7 ? 1 : 2;
  }

  /** Returns which of the domain's multicast groups this lane sends to. */
  public int group() {
    return index / COUNT;
  }

  @Override
  public boolean poll(Datagrams out) {
    lock.lock();
    try {
      long nowNs = node.host.nanoTime();
      boolean any = sender.poll(out, nowNs);
      if (!any) {
        rest(nowNs);
      }
      if (writerWaits && sender.hasAmpleRoom()) {
        writerWaits = false;
        node.host.onProgress();
      }
      return any;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public long deadlineNs() {
    return deadlineNs;
  }

  @Override
  public boolean hasBurst() {
    return locked(sender::hasBurst);
  }

  public NormSender.Limit limit() {
    return locked(sender::limit);
  }

  /** Returns why a message for this audience cannot be written now, or null. Needs the lock. */
  @Nullable String obstacle(Audience audience) {
    if (audience.members.isEmpty()) {
      return null;
    }
    if (!sender.hasRoom()) {
      writerWaits = true;
      return "the network, which is slower than the publisher";
    }
    Downstream silent = overdrawn(audience);
    return silent == null ? null : "the silent node " + silent.peer.origin.name();
  }

  boolean hasAmpleRoom(Audience audience) {
    return locked(() -> sender.hasAmpleRoom() && overdrawn(audience) == null);
  }

  long heldBytes() {
    return locked(sender::heldBytes);
  }

  /** Writes a record of a gateway's own for an audience. Needs the node's lock. */
  void writeFor(Supplier<Audience> chosen, Consumer<Audience> record) {
    run(() -> {
      Audience audience = chosen.get();
      if (!audience.members.isEmpty()) {
        long start = stream.position();
        record.accept(audience);
        owe(audience, start);
        node.host.wakeLane(index);
      }
    });
  }

  /** Numbers a message and, if any other node wants it, writes it. Needs the lock. */
  void write(Route route, Outgoing message, long nowMs, boolean inCommit) {
    TopicState topic = route.topic();
    long sequence = topic.nextSequence[slot]++;
    topic.lastSentMs[slot] = nowMs;
    if (!route.audience().members.isEmpty()) {
      records.message(topic.bytes, sequence, message, inCommit);
    }
  }

  void writeCommitBoundary(Audience audience, boolean start) {
    if (!audience.members.isEmpty()) {
      records.commitBoundary(start);
    }
  }

  long position() {
    return stream.position();
  }

  /**
   * Owes an audience all written since {@code start}; returns what the lane needs of the caller.
   */
  Need owe(Audience audience, long start) {
    if (audience.members.isEmpty()) {
      return Need.NOTHING;
    }
    Need need = Need.NOTHING;
    long end = stream.end();
    audience.unmarked = true;
    if (end != audience.end) {
      audience.end = end;
      oweRange(audience.members, start);
      if (writes >= FLOOD_WRITES && end - start <= MAX_HELPED_SEGMENTS && sender.hasBurst()) {
        need = Need.HELP;
      }
    }
    writes++;
    if (asleep) {
      asleep = false;
      return Need.WAKING;
    }
    return need;
  }

  /** Returns a future for the confirmation of all that an audience is owed. Needs the lock. */
  CompletableFuture<Void> confirmation(Audience audience) {
    if (audience.relayed && audience.unmarked) {
      long start = stream.position();
      audience.mark = ++marks;
      records.mark(marks);
      audience.end = stream.end();
      oweRange(audience.members, start);
      audience.unmarked = false;
    }
    CompletableFuture<Void> confirmed = confirmations.await(audience);
    if (!confirmed.isDone()) {
      sender.hurry();
    }
    return confirmed;
  }

  /** Returns the audience for these nodes, each made a member and told of it. Needs both locks. */
  Audience audience(Stream<Downstream> wanting) {
    // Equal sets give equal lists, so that their topics share an audience.
    List<Downstream> nodes =
        wanting.distinct().sorted(Comparator.comparingInt(downstream -> downstream.grant)).toList();
    if (audiencesVersion != node.routesVersion()) {
      audiencesVersion = node.routesVersion();
      audiences.values().forEach(audience -> audience.retired = true);
      audiences.clear();
    }
    return audiences.computeIfAbsent(
        nodes, _ -> new Audience(this, nodes, nodes.stream().map(this::admit).toList()));
  }

  void tally(Downstream subscriber, TopicState topic) {
    run(() -> {
      if (topic.lastSentMs[slot] != 0) {
        writeTally(subscriber, topic.bytes, topic.nextSequence[slot], topic.lastSentMs[slot]);
      }
    });
  }

  /** Tells a subscriber that topics which are no longer remembered may have matched a pattern. */
  void tallyUnknown(Downstream subscriber, String pattern, long lastSentMs) {
    run(() -> writeTally(subscriber, pattern.getBytes(UTF_8), Cursor.UNKNOWN, lastSentMs));
  }

  void onFeedback(NormPacket packet, long nowNs) {
    boolean wake;
    lock.lock();
    try {
      sender.onFeedback(packet, nowNs);
      confirmations.collect();
      wake = sender.awaitsPoll();
    } finally {
      lock.unlock();
    }
    confirmations.completeCollected();
    if (wake) {
      node.host.wakeLane(index);
    }
  }

  void onPassed(Downstream gateway, long mark) {
    run(() -> {
      gateway.passed[index] = Math.max(gateway.passed[index], Math.min(mark, marks));
      confirmations.collect();
    });
    confirmations.completeCollected();
  }

  void expel(Downstream subscriber) {
    Member member = subscriber.members[index];
    if (member != null) {
      run(() -> {
        sender.remove(member);
        subscriber.passed[index] = Long.MAX_VALUE;
        confirmations.collect();
      });
      confirmations.completeCollected();
      node.host.wakeLane(index);
    }
  }

  /** Fails every pending confirmation. */
  void abort(Exception cause) {
    run(() -> confirmations.abort(cause));
  }

  long stalledNs(Downstream subscriber, long nowNs) {
    Member member = subscriber.members[index];
    return member == null ? 0 : locked(() -> member.stalledNs(nowNs));
  }

  double takeLossRate(Downstream subscriber) {
    Member member = subscriber.members[index];
    return member == null ? 0 : locked(member::takeLossRate);
  }

  boolean isSquare(Downstream subscriber) {
    Member member = subscriber.members[index];
    return member == null || locked(() -> member.hasConfirmed(sender.end()));
  }

  CompletableFuture<Void> drain(Audience audience) {
    CompletableFuture<Void> drained = locked(() -> confirmation(audience));
    if (!drained.isDone()) {
      node.host.driveLane(index);
    }
    return drained;
  }

  CompletableFuture<Void> drainLater(Audience audience) {
    CompletableFuture<Void> drained = locked(() -> confirmation(audience));
    node.host.wakeLane(index);
    return drained;
  }

  boolean isConfirmed(Audience audience) {
    return locked(() -> audience.hasConfirmed(audience.end, audience.mark));
  }

  List<String> unconfirmed(Audience audience, boolean stillAwaited) {
    return locked(() ->
        IntStream.range(0, audience.nodes.size())
            .filter(i ->
                (audience.nodes.get(i).evicted
                        && audience.members.get(i).firstOwed() < audience.end)
                    || (stillAwaited && !audience.hasConfirmed(i, audience.end, audience.mark)))
            .mapToObj(i -> audience.nodes.get(i).peer.origin.name())
            .toList());
  }

  /**
   * Under a flood the thread naps and comes back by itself: being woken for every few messages
   * would cost the publisher more than writing them does.
   */
  private void rest(long nowNs) {
    boolean flooded = writes >= FLOOD_WRITES;
    writes = 0;
    deadlineNs =
        Math.min(sender.deadlineNs(nowNs), flooded ? nowNs + FLOOD_NAP_NS : Long.MAX_VALUE);
    asleep = !flooded && !sender.hasUnsent();
  }

  private Member admit(Downstream subscriber) {
    Member member = subscriber.members[index];
    if (member == null) {
      member = sender.invite(subscriber.peer.nodeId);
      subscriber.members[index] = member;
    }
    if (subscriber.admitted[index] < subscriber.lastAddedVersion) {
      subscriber.admitted[index] = subscriber.version;
      long start = stream.position();
      records.admit(subscriber.peer.nodeId, subscriber.link, subscriber.version);
      oweOne(member, start);
    }
    return member;
  }

  private void writeTally(Downstream subscriber, byte[] name, long nextSequence, long lastSentMs) {
    Member member = admit(subscriber);
    long start = stream.position();
    records.tally(
        subscriber.peer.nodeId,
        subscriber.link,
        name,
        nextSequence,
        Math.max(0, node.host.wallClockMs() - lastSentMs));
    oweOne(member, start);
  }

  private @Nullable Downstream overdrawn(Audience audience) {
    for (int i = 0; sender.hasPausedMembers() && i < audience.members.size(); i++) {
      if (sender.isOverdrawn(audience.members.get(i), keptAsideBytes)) {
        return audience.nodes.get(i);
      }
    }
    return null;
  }

  private void oweRange(List<Member> members, long start) {
    sender.owe(members, start, stream.end());
    for (int i = 0; i < following.size(); i++) {
      sender.owe(following.get(i).members, start, stream.end());
    }
  }

  private void oweOne(Member member, long start) {
    oweRange(List.of(member), start);
    node.host.wakeLane(index);
  }

  void run(Runnable action) {
    locked(() -> {
      action.run();
      return true;
    });
  }

  private <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
