package io.fjm2.bus.core;

import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.Control;
import java.net.InetSocketAddress;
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
  /** So many changes are kept for a publisher that is heard but does not answer. */
  private static final int MAX_UNANSWERED_CHANGES = 1 << 14;

  private static final int MAX_RELAYED_ORIGINS = 8192;
  private static final int DATAGRAMS_AT_ONCE = 16;

  private record Unsettled(long version, long giveUpAtNs, @Nullable LocalInterest interest) {}

  final Router router;
  final InterestLog log = new InterestLog();

  /** Rises when the set of patterns changes. */
  long patternsVersion;

  final RelayedOrigins<Arrivals> relayed =
      new RelayedOrigins<>(Arrivals::new, () -> MAX_RELAYED_ORIGINS);

  /** At a gateway, the interests up to this version were in force before this port was there. */
  long lateThrough;

  final Cursors cursors = new Cursors(this::arrivals, this::mayWant);

  private final NodeContext node;
  private final @Nullable RelayPort port;
  private final Groups groups;
  private final List<Upstream> upstreams = new ArrayList<>();
  private final ArrayDeque<Unsettled> unsettled = new ArrayDeque<>();
  private long settled;
  private int links;
  private long sweepAtNs;

  Subscribing(NodeContext node, @Nullable RelayPort port) {
    this.node = node;
    this.port = port;
    groups = new Groups(node.host, node.settings.terms().groups());
    router = new Router(node.lock, this, node.host::wallClockMs, node.counters);
  }

  /** Says whether every publisher that answers knows our interests up to this version. */
  boolean isSettled(long version) {
    return version <= settled;
  }

  boolean areHoldsKnown() {
    return upstreams.stream().allMatch(upstream -> upstream.synced >= log.lastHoldVersion());
  }

  @Override
  public void onAdded(LocalInterest interest) {
    interest.version = announce(true, interest.pattern, "", interest);
    onPatternsChanged();
  }

  @Override
  public void onRemoved(LocalInterest interest) {
    groups.onPattern(interest.pattern, false);
    log.append(false, false, interest.pattern, "");
    node.host.wakeNode();
    onPatternsChanged();
  }

  @Override
  public void onHolder(LocalInterest interest, @Nullable String consumer) {
    hold(interest.pattern, consumer);
  }

  /** Holds a pattern's publishers back for a consumer, or lets them go if that is null. */
  void hold(String pattern, @Nullable String consumer) {
    log.append(true, consumer != null, pattern, consumer == null ? "" : consumer);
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
    groups.onPattern(pattern, on);
    long version = log.append(false, on, pattern, note);
    unsettled.addLast(
        new Unsettled(version, node.host.nanoTime() + NodeContext.ANSWER_WAIT_NS, interest));
    node.host.wakeNode();
    return version;
  }

  /** Notes that a peer tracks interests, and links to it if we have not. */
  void onTracker(Peer peer) {
    if (peer.upstream == null) {
      peer.upstream = new Upstream(peer, node.settings.laneCount());
    }
    Upstream upstream = peer.upstream;
    if (upstream.link == 0) {
      upstream.link = ++links;
      upstream.grant = 0;
      upstream.synced = 0;
      upstream.inForce = 0;
      upstream.linkedAt = log.version();
      upstream.missedThrough = Math.max(settled, lateThrough);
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
      upstream.missedThrough = Math.max(settled, lateThrough); // it had evicted us
      if (upstream.peer.relaying) {
        // Publishers beyond it may have come and gone since, and will write no tally.
        reportDoubt(upstream.peer, false, 0);
      }
    }
    if (fresh || upstream.inForce < upstream.missedThrough) {
      upstream.caughtUpAtNs = node.host.nanoTime();
    }
    if (fresh
        || answer.version() > upstream.synced
        || answer.inForce() > upstream.inForce
        || upstream.prompted) {
      if (answer.version() >= upstream.told || (fresh && upstream.grant != 0)) {
        upstream.retry.onAnswer();
      } else {
        upstream.retry.onProgress(node.host.nanoTime());
      }
    }
    upstream.synced = fresh ? answer.version() : Math.max(upstream.synced, answer.version());
    upstream.inForce =
        Math.min(
            upstream.synced,
            fresh ? answer.inForce() : Math.max(upstream.inForce, answer.inForce()));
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
    // A gateway cannot vouch for the publishers beyond it, which go on.
    reportDoubt(upstream.peer, false, upstream.peer.relaying ? 0 : vouched);
  }

  void onDeparted(Upstream upstream) {
    if (upstream.link != 0 && !upstream.peer.saidGoodbye && !upstream.peer.displaced) {
      reportDoubt(upstream.peer, true, 0);
    }
    unlink(upstream);
  }

  private void unlink(Upstream upstream) {
    upstreams.remove(upstream);
    upstream.link = 0;
    for (Inflow<?> inflow : upstream.inflows) {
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
      knownToAll = Math.min(knownToAll, upstream.needsAfter());
      if (!upstream.retry.isUnresponsive(nowNs)) {
        knownToResponsive = Math.min(knownToResponsive, upstream.inForce);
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

  void tick(long nowNs) {
    router.tick();
    groups.leaveUnused(nowNs);
    cursors.tick(nowNs);
    for (int i = upstreams.size() - 1; i >= 0; i--) {
      Upstream upstream = upstreams.get(i);
      if (upstream.retry.isUnresponsive(nowNs)
          && log.version() - upstream.needsAfter() > MAX_UNANSWERED_CHANGES) {
        reportDoubt(upstream.peer, false, 0);
        unlink(upstream);
        onTracker(upstream.peer);
      }
    }
    if (nowNs >= sweepAtNs) {
      sweepAtNs = nowNs + RelayedOrigins.UNFINISHED_LIMIT_NS / 4;
      relayed.all().stream()
          .filter(arrivals -> nowNs - arrivals.heardAtNs > RelayedOrigins.UNFINISHED_LIMIT_NS)
          .filter(Arrivals::dropUnfinished)
          .forEach(arrivals -> reportDoubt(arrivals.origin, false, TopicNames.REST, 0));
    }
  }

  /** Reports that the interests later than {@code vouched} may lack a publisher's last messages. */
  void reportDoubt(Origin publisher, boolean vanished, String pattern, long vouched) {
    List<LocalInterest> doubtful =
        router.interests().stream()
            .filter(interest -> pattern.equals(TopicNames.REST) || pattern.equals(interest.pattern))
            .filter(interest -> interest.version > vouched && isSettled(interest.version))
            .toList();
    if (!doubtful.isEmpty()) {
      LossEvent.Cause cause =
          vanished ? LossEvent.Cause.PUBLISHER_VANISHED : LossEvent.Cause.CUT_OFF;
      String topics = doubtful.size() == 1 ? doubtful.get(0).pattern : TopicNames.REST;
      router.report(new LossEvent(cause, publisher.name(), topics, OptionalLong.empty()), doubtful);
    }
  }

  Stream<Inflow<?>> inflows() {
    return upstreams.stream()
        .flatMap(upstream -> Stream.of(upstream.inflows))
        .filter(Objects::nonNull);
  }

  private Stream<Arrivals> arrivals() {
    return Stream.concat(inflows().flatMap(Inflow::ownArrivals), relayed.all().stream());
  }

  private boolean mayWant(Cursor cursor) {
    return (cursor.patternsStamp == patternsVersion && cursor.targets.length > 0)
        || !router.match(cursor.topic).isEmpty();
  }

  private long tellPublishers(long nowNs) {
    long deadlineNs = Long.MAX_VALUE;
    int unanswered = 0;
    for (int i = 0; i < upstreams.size(); i++) {
      unanswered += needsTelling(upstreams.get(i)) ? 1 : 0;
    }
    for (int i = 0; unanswered > 0 && i < upstreams.size(); i++) {
      Upstream upstream = upstreams.get(i);
      if (needsTelling(upstream)) {
        if (nowNs >= upstream.retry.dueNs()) {
          tell(upstream, unanswered, nowNs);
        }
        deadlineNs = Math.min(deadlineNs, upstream.retry.dueNs());
      }
    }
    return deadlineNs;
  }

  private boolean needsTelling(Upstream upstream) {
    return upstream.grant == 0 || upstream.prompted || upstream.inForce < log.version();
  }

  /** Sends a long list many datagrams at a time, but repeats only the first. */
  private void tell(Upstream upstream, int unanswered, long nowNs) {
    int datagrams = upstream.retry.isFirstTry() ? DATAGRAMS_AT_ONCE : 1;
    InetSocketAddress to = upstream.retry.next(upstream.peer, unanswered, nowNs);
    upstream.told = upstream.synced;
    do {
      Control.Interest request =
          log.since(upstream.told, upstream.peer.nodeId, upstream.link, node.controlRoom());
      node.send(request, to);
      upstream.told = request.to();
    } while (--datagrams > 0 && upstream.told < log.version());
  }

  private void settle(Unsettled change, long nowNs) {
    settled = change.version();
    if (change.interest() != null) {
      change.interest().settledAtNs = nowNs;
    }
    for (Upstream upstream : upstreams) {
      if (upstream.inForce < settled) {
        upstream.missedThrough = Math.max(settled, upstream.missedThrough);
      }
    }
    if (port != null) {
      port.others().forEach(other -> other.node.host.wakeNode());
    }
    node.host.onProgress();
  }

  private void reportDoubt(Peer publisher, boolean vanished, long vouched) {
    if (!publisher.sending) {
      return;
    }
    if (port == null) {
      reportDoubt(publisher.origin, vanished, TopicNames.REST, vouched);
    } else {
      port.interests
          .doubted(vouched)
          .ifPresent(pattern -> port.doubt(publisher.origin, vanished, pattern));
    }
  }

  private void onPatternsChanged() {
    patternsVersion++;
    node.onRoutesChanged();
  }
}
