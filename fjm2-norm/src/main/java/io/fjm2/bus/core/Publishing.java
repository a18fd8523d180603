package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.bus.message.PatternTree;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The publisher's half of a node: who wants what, and the roll call before a first send. */
final class Publishing {
  /** The most patterns that one node may subscribe to. */
  static final int MAX_INTERESTS = 100_000;

  private static final int MAX_REMOTE_INTERESTS = 1_000_000;

  private static final long DIAGNOSE_AFTER_NS = SECONDS.toNanos(2);
  private static final long CLOCK_STEP_MS = 20;
  private static final double NOTABLE_LOSS = 0.2;

  final Lane[] lanes;
  final TopicTable topics;

  private final NodeContext node;
  private final Consumer<Downstream.RemoteInterest> onInterestAdded;
  private final @Nullable RelayPort port;

  private final PatternTree<Downstream.RemoteInterest> tree = new PatternTree<>();
  private final List<Downstream> downstreams = new ArrayList<>();
  private int interestCount;
  private int grants;
  private boolean rollCalled;
  private long rollCallEndsNs;
  private long clockOffsetMs;

  Publishing(
      NodeContext node,
      Consumer<Downstream.RemoteInterest> onInterestAdded,
      @Nullable RelayPort port) {
    this.port = port;
    lanes = new Lane[node.settings.laneCount()];
    this.node = node;
    this.onInterestAdded = onInterestAdded;
    topics = new TopicTable(node);
    RateBudget budget = new RateBudget(node.settings.maxRate(), Lane.COUNT);
    Arrays.setAll(lanes, index -> new Lane(node, index, budget));
  }

  List<Downstream.RemoteInterest> match(String topic) {
    return tree.match(topic);
  }

  int interestCount() {
    return interestCount;
  }

  Lane lane(int group, int priority) {
    return lanes[group * Lane.COUNT + Lane.of(priority)];
  }

  Stream<Downstream.RemoteInterest> interests() {
    return downstreams.stream().flatMap(downstream -> downstream.interests.values().stream());
  }

  /** Returns the nodes that want anything, and hear a group. */
  Stream<Downstream> listeningTo(int group) {
    int groups = node.settings.terms().groups();
    return downstreams.stream()
        .filter(downstream ->
            downstream.interests.keySet().stream()
                .anyMatch(pattern -> Groups.needs(pattern, group, groups)));
  }

  /** Asks every known node for its interests; each learns thereby that we need to be told. */
  void callRoll() {
    node.tracking = true;
    rollCalled = false;
    rollCallEndsNs = node.host.nanoTime() + NodeContext.ANSWER_WAIT_NS;
    for (Peer peer : node.peers) {
      (peer.downstream == null ? link(peer) : peer.downstream).answered = false;
    }
    node.host.wakeNode();
  }

  /** Calls the roll afresh before the first send, as the others must now report our silence. */
  void startSending() {
    if (!node.sending) {
      node.sending = true;
      callRoll();
    }
  }

  boolean isRollCalled() {
    return rollCalled;
  }

  Downstream link(Peer peer) {
    Downstream downstream = new Downstream(node, peer, ++grants);
    peer.downstream = downstream;
    downstreams.add(downstream);
    return downstream;
  }

  void unlink(Downstream downstream, boolean evicted) {
    downstream.evicted = evicted;
    downstream.peer.downstream = null;
    downstreams.remove(downstream);
    List.copyOf(downstream.interests.keySet()).forEach(pattern -> remove(downstream, pattern, 0));
    if (downstream.link != 0) {
      node.onRoutesChanged();
      for (Lane lane : lanes) {
        lane.expel(downstream);
      }
    }
  }

  void onInterest(Downstream known, Control.Interest request) {
    if (request.link() <= 0 || request.link() < known.link) {
      return;
    }
    Downstream downstream = known;
    if (known.link != 0 && request.link() > known.link) {
      unlink(known, true); // it had evicted us
      downstream = link(known.peer);
    }
    downstream.link = request.link();
    if (request.from() <= downstream.version
        && downstream.version <= request.to()
        && hasRoomFor(downstream, request)) {
      if (!downstream.answered && request.to() > downstream.version) {
        // A long list is no silence: sending before its end would lose messages.
        rollCallEndsNs = node.host.nanoTime() + NodeContext.ANSWER_WAIT_NS;
      }
      apply(downstream, request);
      downstream.answered |= request.complete();
    }
    boolean repeated = request.equals(downstream.lastRequest);
    downstream.lastRequest = request;
    // A subscriber repeats itself too while it waits for the far side of a gateway.
    node.send(
        downstream.synced(),
        repeated && downstream.awaited.isEmpty() ? null : downstream.peer.address);
  }

  /** Prompts the nodes that have yet to link; returns when to call again. */
  long poll(boolean listening, long nowNs) {
    long deadlineNs = Long.MAX_VALUE;
    boolean allAnswered = true;
    int unanswered = 0;
    for (int i = 0; i < downstreams.size(); i++) {
      unanswered += downstreams.get(i).answered ? 0 : 1;
    }
    for (int i = 0; unanswered > 0 && i < downstreams.size(); i++) {
      Downstream downstream = downstreams.get(i);
      if (!downstream.answered) {
        if (nowNs >= downstream.retry.dueNs()) {
          node.send(
              new Control.Synced(downstream.peer.nodeId, 0, 0, 0, 0),
              downstream.retry.next(downstream.peer, unanswered, nowNs));
        }
        deadlineNs = Math.min(deadlineNs, downstream.retry.dueNs());
        allAnswered &= nowNs - downstream.peer.heardAtNs > NodeContext.ANSWER_WAIT_NS;
      }
    }
    if (node.tracking && !rollCalled && !listening && (allAnswered || nowNs >= rollCallEndsNs)) {
      rollCalled = true;
      node.onRoutesChanged();
    }
    return deadlineNs;
  }

  /** Notices that the wall clock, by which the ages in tallies are taken, has been set forward. */
  void watchClock(long nowNs) {
    long wallMs = node.host.wallClockMs();
    long offsetMs = wallMs - NANOSECONDS.toMillis(nowNs);
    long stepMs = offsetMs - clockOffsetMs;
    if (clockOffsetMs != 0 && stepMs > CLOCK_STEP_MS) {
      topics.onClockStep(stepMs, wallMs - stepMs);
    }
    clockOffsetMs = offsetMs;
  }

  /** Names the subscribers that make trouble, and evicts those that are heard but get nowhere. */
  void checkMembers(long nowNs) {
    for (Downstream downstream : List.copyOf(downstreams)) {
      String name = downstream.peer.origin.name();
      long stalledNs = 0;
      for (Lane lane : lanes) {
        stalledNs = Math.max(stalledNs, lane.stalledNs(downstream, nowNs));
        double loss = lane.takeLossRate(downstream);
        if (loss >= NOTABLE_LOSS) {
          node.host.warn(
              "lossy " + name,
              "Node "
                  + name
                  + " misses "
                  + Math.round(100 * loss)
                  + "% of our packets and uses up the repair budget: check its link and its load.");
        }
      }
      if (nowNs - downstream.peer.heardAtNs > DIAGNOSE_AFTER_NS / 2) {
        downstream.silentAtNs = nowNs;
      }
      if (Math.min(stalledNs, nowNs - downstream.silentAtNs) > DIAGNOSE_AFTER_NS) {
        node.host.warn(
            "stalled " + name,
            "Node "
                + name
                + " answers but gets none of our data. The path may drop"
                + " full-size packets (try the option mtu=1280), or multicast from this host.");
      }
      if (stalledNs > NormSender.EVICTION_NS) {
        node.counters.increment(Counter.EVICTIONS);
        node.host.warn(
            "evicted",
            "Node " + name + " has confirmed nothing for 10 s and is no longer awaited.");
        unlink(downstream, true);
        link(downstream.peer);
      }
    }
  }

  /** Says goodbye, vouching for each subscriber that has confirmed all that it was owed. */
  void sayGoodbye() {
    List<Control.Synced> square =
        downstreams.stream()
            .filter(downstream -> downstream.link != 0 && isSquare(downstream))
            .map(Downstream::synced)
            .sorted(Comparator.comparingInt(Control.Synced::target))
            .toList();
    int perMessage = node.controlRoom() / ControlCodec.SYNCED_BYTES;
    int lowest = Integer.MIN_VALUE;
    for (int from = 0; from == 0 || from < square.size(); from += perMessage) {
      int to = Math.min(square.size(), from + perMessage);
      int highest = to == square.size() ? Integer.MAX_VALUE : square.get(to - 1).target();
      node.send(new Control.Bye(lowest, highest, square.subList(from, to)), null);
      lowest = highest + 1;
    }
  }

  boolean isDrained() {
    return downstreams.stream().allMatch(this::isSquare);
  }

  private boolean isSquare(Downstream downstream) {
    return Stream.of(lanes).allMatch(lane -> lane.isSquare(downstream));
  }

  private boolean hasRoomFor(Downstream downstream, Control.Interest request) {
    boolean adds =
        request.changes().stream()
            .anyMatch(change ->
                change.on()
                    && !downstream.interests.containsKey(change.pattern())
                    && !change.hold());
    if (adds
        && (downstream.interests.size() > 2 * MAX_INTERESTS
            || interestCount > MAX_REMOTE_INTERESTS
            || (port != null && port.relay.isFullOfInterests()))) {
      node.counters.increment(Counter.TABLE_OVERFLOWS);
      node.host.warn(
          "interests",
          (port == null
                  ? "The domain, or one of its nodes, has too many subscriptions"
                  : "The heap has no room for more subscriptions")
              + ", so new ones of "
              + downstream.peer.origin.name()
              + " are not served: use wildcards, or "
              + (port == null ? "split the domain." : "raise -Xmx."));
      return false;
    }
    return true;
  }

  private void apply(Downstream downstream, Control.Interest request) {
    List<Downstream.RemoteInterest> added = new ArrayList<>();
    for (Control.Change change : request.changes()) {
      if (change.version() <= downstream.version) {
        continue;
      }
      if (change.hold()) {
        Downstream.RemoteInterest interest = downstream.interests.get(change.pattern());
        if (interest != null) {
          interest.holder = change.on() ? change.note() : null;
          if (port != null) {
            port.interests.onHolder(interest);
          }
        }
      } else if (change.on()) {
        added.add(add(downstream, change));
      } else {
        remove(downstream, change.pattern(), change.version());
      }
    }
    if (request.to() > downstream.version) {
      downstream.version = request.to();
      // Before the tallies, so that no message can follow one on an outdated route.
      node.onRoutesChanged();
    }
    watchClock(node.host.nanoTime());
    for (Downstream.RemoteInterest interest : added) {
      topics.tally(interest, lanes);
      onInterestAdded.accept(interest);
    }
  }

  /** A pattern that is there already is replaced with no gap, even beyond a gateway. */
  private Downstream.RemoteInterest add(Downstream downstream, Control.Change change) {
    Downstream.RemoteInterest interest = new Downstream.RemoteInterest(downstream, change);
    Downstream.RemoteInterest replaced = downstream.interests.put(change.pattern(), interest);
    downstream.lastAddedVersion = change.version();
    tree.add(change.pattern(), interest);
    interestCount++;
    if (port != null) {
      port.interests.onAdded(interest);
    }
    if (replaced != null) {
      unfile(replaced, 0);
    }
    return interest;
  }

  private void remove(Downstream downstream, String pattern, long version) {
    Downstream.RemoteInterest interest = downstream.interests.remove(pattern);
    if (interest != null) {
      unfile(interest, version);
    }
  }

  private void unfile(Downstream.RemoteInterest interest, long version) {
    tree.remove(interest.added.pattern(), interest);
    interestCount--;
    if (port != null) {
      port.interests.onRemoved(interest, version);
    }
  }
}
