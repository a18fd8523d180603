package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.bus.inbox.SpinLock;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.wire.RecordWriter;
import io.fjm2.norm.net.Transmitter;
import io.fjm2.norm.sender.Member;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.StreamWriter;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of a node's three outgoing streams, with its lock and its pending confirmations. */
public final class Lane implements Transmitter.Source {
  /** What a thread that has written should do once it holds no lock. */
  enum Need {
    NOTHING,
    WAKING,
    HELP
  }

  public static final int COUNT = 3;

  static final CompletableFuture<Void> CONFIRMED = CompletableFuture.completedFuture(null);

  private static final int FLOOD_WRITES = 24;
  private static final long FLOOD_NAP_NS = MICROSECONDS.toNanos(50);

  /** With this many messages to a burst, they are small enough for the writer to send it too. */
  private static final int SMALL_WRITES_A_BURST = 200;

  final SpinLock lock = new SpinLock();
  final int index;

  private final NodeContext node;
  private final NormSender sender;
  private final StreamWriter stream;
  private final RecordWriter records;
  private final Map<List<Downstream>, Audience> audiences = new HashMap<>();
  private final List<Audience> confirming = new ArrayList<>();

  /** Guarded by the node's lock. */
  private final ArrayDeque<Audience.Pending> confirmed = new ArrayDeque<>();

  private long audiencesVersion;
  private long deadlineNs = Long.MAX_VALUE;
  private boolean writerWaits;

  /** Sends since the lane last ran dry. */
  private long writes;

  private long writesAtPoll;

  /** Whether the lane has run dry, so that the next write must wake it. */
  private boolean asleep = true;

  Lane(NodeContext node, int index, RateBudget budget) {
    this.node = node;
    this.index = index;
    sender = new NormSender(node.settings.lane(index), budget, index, node.counters);
    stream = sender.stream();
    records = new RecordWriter(stream);
  }

  /** Returns the lane for a priority: 0 for 0 to 3, 1 for 4 to 6, 2 for 7 to 9. */
  public static int of(int priority) {
    return priority < 4 ? 0 : priority < 7 ? 1 : 2;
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
      writesAtPoll = writes;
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
    for (int i = 0; sender.hasPausedMembers() && i < audience.members.size(); i++) {
      if (sender.isOverdrawn(audience.members.get(i))) {
        return "the silent node " + audience.nodes.get(i).peer.origin.name();
      }
    }
    return null;
  }

  /** Numbers a message and, if any other node wants it, writes it. Needs the lock. */
  void write(Route route, Outgoing message, long nowMs, boolean inCommit) {
    TopicState topic = route.topic();
    long sequence = topic.nextSequence[index]++;
    topic.lastSentMs[index] = nowMs;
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
    if (end != audience.end) {
      audience.end = end;
      sender.owe(audience.members, start, end);
      if (writes - writesAtPoll >= SMALL_WRITES_A_BURST && sender.hasBurst()) {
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
    Audience.Pending last = audience.pending.peekLast();
    if (last == null || last.end() != audience.end) {
      if (audience.hasConfirmed(audience.end)) {
        return CONFIRMED;
      }
      if (last == null) {
        confirming.add(audience);
      }
      last = new Audience.Pending(audience.end, new CompletableFuture<>());
      audience.pending.addLast(last);
    }
    sender.hurry();
    return last.confirmed();
  }

  /** Returns the audience for these nodes, each made a member and told of it. Needs both locks. */
  Audience audience(List<Downstream> nodes) {
    if (audiencesVersion != node.routesVersion()) {
      audiencesVersion = node.routesVersion();
      audiences.values().forEach(audience -> audience.retired = true);
      audiences.clear();
    }
    return audiences.computeIfAbsent(
        nodes, unused -> new Audience(this, nodes, nodes.stream().map(this::admit).toList()));
  }

  void tally(Downstream subscriber, TopicState topic) {
    run(
        () -> {
          if (topic.lastSentMs[index] != 0) {
            writeTally(subscriber, topic.bytes, topic.nextSequence[index], topic.lastSentMs[index]);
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
      collectConfirmed();
      wake = sender.awaitsPoll();
    } finally {
      lock.unlock();
    }
    completeCollected();
    if (wake) {
      node.host.wakeLane(index);
    }
  }

  void expel(Downstream subscriber) {
    Member member = subscriber.members[index];
    if (member != null) {
      run(
          () -> {
            sender.remove(member);
            collectConfirmed();
          });
      completeCollected();
      node.host.wakeLane(index);
    }
  }

  /** Fails every pending confirmation. */
  void abort(Exception cause) {
    run(
        () -> {
          confirming.forEach(
              audience ->
                  audience.pending.forEach(
                      pending -> pending.confirmed().completeExceptionally(cause)));
        });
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

  boolean isConfirmed(Audience audience) {
    return locked(() -> audience.hasConfirmed(audience.end));
  }

  List<String> unconfirmed(Audience audience, boolean stillAwaited) {
    return locked(
        () ->
            IntStream.range(0, audience.nodes.size())
                .filter(i -> audience.members.get(i).firstOwed() < audience.end)
                .filter(
                    i ->
                        audience.nodes.get(i).evicted
                            || (stillAwaited
                                && !audience.members.get(i).hasConfirmed(audience.end)))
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

  private void oweOne(Member member, long start) {
    sender.owe(List.of(member), start, stream.end());
    node.host.wakeLane(index);
  }

  /** Wakes the senders that waited, which would at once want the lane's lock: so not under it. */
  private void completeCollected() {
    while (!confirmed.isEmpty()) {
      confirmed.removeFirst().confirmed().complete(null);
    }
  }

  private void collectConfirmed() {
    for (int i = confirming.size() - 1; i >= 0; i--) {
      Audience audience = confirming.get(i);
      while (!audience.pending.isEmpty()
          && audience.hasConfirmed(audience.pending.getFirst().end())) {
        confirmed.addLast(audience.pending.removeFirst());
      }
      if (audience.pending.isEmpty()) {
        confirming.remove(i);
      }
    }
  }

  private void run(Runnable action) {
    locked(
        () -> {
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
