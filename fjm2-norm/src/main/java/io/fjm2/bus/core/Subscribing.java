package io.fjm2.bus.core;

import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.wire.Control;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The subscriber's half of a node: tells each publisher of our interests, and waits for it. */
final class Subscribing implements Router.Listener {
  private record Unsettled(long version, long giveUpAtNs, @Nullable LocalInterest interest) {}

  final Router router;
  final InterestLog log = new InterestLog();

  /** Rises when the set of patterns changes. */
  long patternsVersion;

  /** How many topics all the inflows together keep a place in. */
  int cursorCount;

  private final NodeContext node;
  private final List<Upstream> upstreams = new ArrayList<>();
  private final ArrayDeque<Unsettled> unsettled = new ArrayDeque<>();
  private long settled;
  private int links;

  Subscribing(NodeContext node) {
    this.node = node;
    router = new Router(node.lock, this, node.host::wallClockMs, node.counters);
  }

  /** Says whether every publisher that answers knows our interests up to this version. */
  boolean isSettled(long version) {
    return version <= settled;
  }

  @Override
  public void onAdded(LocalInterest interest) {
    interest.version = announce(true, interest.pattern, "", interest);
    onPatternsChanged();
  }

  @Override
  public void onRemoved(LocalInterest interest) {
    log.append(false, false, interest.pattern, "");
    node.host.wakeNode();
    onPatternsChanged();
  }

  @Override
  public void onHolder(LocalInterest interest, @Nullable String consumer) {
    log.append(true, consumer != null, interest.pattern, consumer == null ? "" : consumer);
    // Sent from this thread: the publishers' wait, or our overshoot, lasts until they hear.
    tellPublishers(node.host.nanoTime());
    node.host.wakeNode();
    node.host.onProgress();
  }

  @Override
  public void onLoss(LossEvent event, Set<LossListener> affected) {
    node.host.onLoss(event, affected);
  }

  /** Logs a change whose arrival a caller will wait for; returns its version. */
  long announce(boolean on, String pattern, String note, @Nullable LocalInterest interest) {
    long version = log.append(false, on, pattern, note);
    unsettled.addLast(
        new Unsettled(version, node.host.nanoTime() + NodeContext.ANSWER_WAIT_NS, interest));
    node.host.wakeNode();
    return version;
  }

  /** Notes that a peer tracks interests, and links to it if we have not. */
  void onTracker(Peer peer) {
    if (peer.upstream == null) {
      peer.upstream = new Upstream(peer);
    }
    Upstream upstream = peer.upstream;
    if (upstream.link == 0) {
      upstream.link = ++links;
      upstream.grant = 0;
      upstream.synced = 0;
      upstream.missedThrough = settled;
      upstream.retry.onAnswer();
      upstreams.add(upstream);
    }
  }

  void onSynced(Upstream upstream, Control.Synced answer) {
    if (answer.link() == 0) {
      upstream.prompted = true;
      return;
    }
    if (answer.link() != upstream.link
        || answer.grant() < upstream.grant
        || answer.version() > log.version()) {
      return;
    }
    boolean fresh = answer.grant() > upstream.grant;
    if (fresh && upstream.grant != 0) {
      upstream.missedThrough = settled; // it had evicted us
    }
    if (fresh || answer.version() > upstream.synced || upstream.prompted) {
      upstream.retry.onAnswer();
    }
    upstream.synced = fresh ? answer.version() : Math.max(upstream.synced, answer.version());
    upstream.grant = answer.grant();
    upstream.prompted = false;
  }

  /** Reports what a departing publisher leaves in doubt: all, unless it vouches for our link. */
  void onGoodbye(Upstream upstream, Control.Bye bye) {
    long vouched = 0;
    for (Control.Synced square : bye.square()) {
      // A version is vouched for once its tallies are confirmed, so even a link it remade counts.
      if (square.target() == node.settings.nodeId() && square.link() == upstream.link) {
        vouched = square.version();
      }
    }
    reportDoubt(upstream.peer, LossEvent.Cause.CUT_OFF, vouched);
  }

  void onDeparted(Upstream upstream) {
    if (upstream.link != 0 && !upstream.peer.saidGoodbye && !upstream.peer.displaced) {
      reportDoubt(upstream.peer, LossEvent.Cause.PUBLISHER_VANISHED, 0);
    }
    upstreams.remove(upstream);
    upstream.link = 0;
    for (Inflow inflow : upstream.inflows) {
      if (inflow != null) {
        inflow.onUnlinked();
      }
    }
  }

  /** Sends what is due and settles what can be; returns when to call again. */
  long poll(boolean listening, long nowNs) {
    long deadlineNs = tellPublishers(nowNs);
    long knownToAll = log.version();
    long knownToResponsive = log.version();
    for (int i = 0; i < upstreams.size(); i++) {
      Upstream upstream = upstreams.get(i);
      knownToAll = Math.min(knownToAll, upstream.synced);
      if (!upstream.retry.isUnresponsive(nowNs)) {
        knownToResponsive = Math.min(knownToResponsive, upstream.synced);
      }
    }
    log.prune(knownToAll);
    while (!listening && !unsettled.isEmpty()) {
      Unsettled first = unsettled.getFirst();
      if (first.version() > knownToResponsive && nowNs < first.giveUpAtNs()) {
        return Math.min(deadlineNs, first.giveUpAtNs());
      }
      settle(unsettled.removeFirst(), nowNs);
    }
    return deadlineNs;
  }

  /** Drops every cursor, which costs no more than the exact count in a later loss event. */
  void forgetCursors() {
    for (Upstream upstream : upstreams) {
      Stream.of(upstream.inflows).filter(Objects::nonNull).forEach(Inflow::forgetCursors);
    }
    cursorCount = 0;
  }

  private long tellPublishers(long nowNs) {
    long deadlineNs = Long.MAX_VALUE;
    for (int i = 0; i < upstreams.size(); i++) {
      Upstream upstream = upstreams.get(i);
      if (upstream.grant == 0 || upstream.prompted || upstream.synced < log.version()) {
        if (nowNs >= upstream.retry.dueNs()) {
          node.send(
              log.since(upstream.synced, upstream.peer.nodeId, upstream.link, node.controlRoom()),
              upstream.retry.next(upstream.peer, nowNs));
        }
        deadlineNs = Math.min(deadlineNs, upstream.retry.dueNs());
      }
    }
    return deadlineNs;
  }

  private void settle(Unsettled change, long nowNs) {
    settled = change.version();
    if (change.interest() != null) {
      change.interest().settledAtNs = nowNs;
    }
    for (Upstream upstream : upstreams) {
      if (upstream.synced < settled) {
        upstream.missedThrough = settled;
      }
    }
    node.host.onProgress();
  }

  private void reportDoubt(Peer publisher, LossEvent.Cause cause, long vouched) {
    List<LocalInterest> doubtful =
        router.interests().stream()
            .filter(interest -> interest.version > vouched && isSettled(interest.version))
            .toList();
    if (publisher.sending && !doubtful.isEmpty()) {
      String topics = doubtful.size() == 1 ? doubtful.get(0).pattern : ">";
      router.report(
          new LossEvent(cause, publisher.origin.name(), topics, OptionalLong.empty()), doubtful);
    }
  }

  private void onPatternsChanged() {
    patternsVersion++;
    node.onRoutesChanged();
  }
}
