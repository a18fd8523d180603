package io.fjm2.admin.directory;

import io.fjm2.admin.directory.Views.DaemonDetail;
import io.fjm2.admin.directory.Views.DaemonView;
import io.fjm2.admin.directory.Views.LinkDetail;
import io.fjm2.admin.directory.Views.State;
import io.fjm2.api.admin.Announcement;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.Lease;
import io.fjm2.api.admin.Lease.Order;
import io.fjm2.api.admin.PeerList;
import io.fjm2.api.admin.Renewal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The daemons and their leases. Every call first ends the leases that have run out, and the
 * remaining daemons call each second, so it needs no timer. Thread-safe.
 */
public final class Directory {
  private static final Duration REMEMBERED = Duration.ofMinutes(15);

  private final Map<Long, Registration> daemons = new LinkedHashMap<>();
  private final Duration lease;
  private final LongSupplier clockMs;
  private final BiConsumer<Announcement, InetSocketAddress> announcer;
  private final Consumer<String> log;

  /** Starts at random, so that no daemon takes an earlier run's list for this one's. */
  private long version = new SecureRandom().nextLong(1L << 52);

  private long announcements;

  /** Neither the announcer nor the log may block. */
  public Directory(
      Duration lease,
      LongSupplier clockMs,
      BiConsumer<Announcement, InetSocketAddress> announcer,
      Consumer<String> log) {
    this.lease = lease;
    this.clockMs = clockMs;
    this.announcer = announcer;
    this.log = log;
  }

  /** Returns nothing if the daemon is not registered, and there is no room for it. */
  public synchronized Optional<Lease> renew(Renewal renewal, InetAddress from) {
    long nowMs = expire();
    long runId = renewal.report().runId();
    Registration daemon = daemons.get(runId);
    // A renewal can be overtaken by the next one, or by the goodbye.
    if (daemon != null
        && (daemon.state() == State.STOPPED || renewal.number() <= daemon.latest().number())) {
      return Optional.of(new Lease(version, daemon.order()));
    }
    boolean joins = daemon == null || !daemon.state().isLive();
    if (joins && live().size() >= Exchange.MAX_DAEMONS) {
      return Optional.empty();
    }
    if (daemon == null) {
      daemon = new Registration(renewal, from);
      daemons.put(runId, daemon);
    }
    Addresses before = daemon.addresses();
    daemon.renew(renewal, from, nowMs);
    if (joins) {
      log.accept("Registered " + daemon);
    }
    if (joins || !before.equals(daemon.addresses())) {
      onListChanged(daemon);
    }
    return Optional.of(new Lease(version, daemon.order()));
  }

  public synchronized void deregister(long runId) {
    expire();
    Registration daemon = daemons.get(runId);
    if (daemon != null && daemon.state() != State.STOPPED) {
      daemon.end(State.STOPPED);
      log.accept("Deregistered " + daemon);
      onListChanged(daemon);
    }
  }

  /** Returns nothing if the asker has no lease. */
  public synchronized Optional<PeerList> peersOf(long runId) {
    expire();
    return findLive(runId).map(asker -> new PeerList(version, addressesFor(asker.addresses())));
  }

  private List<String> addressesFor(Addresses asker) {
    // Two sites may use one private address, and a daemon's last run had this run's.
    List<String> own = asker.all();
    return live().stream()
        .flatMap(daemon -> daemon.addresses().offeredTo(asker).stream())
        .filter(address -> !own.contains(address))
        .distinct()
        .toList();
  }

  /** Returns false if the daemon has no lease. */
  public synchronized boolean give(long runId, Order order, String operator) {
    expire();
    Registration daemon = findLive(runId).orElse(null);
    if (daemon == null) {
      return false;
    }
    daemon.give(order);
    log.accept(
        "The operator at %s asked %s to %s"
            .formatted(operator, daemon, order.name().toLowerCase(Locale.ROOT)));
    announceTo(daemon);
    return true;
  }

  public synchronized List<DaemonView> daemons() {
    long nowMs = expire();
    return daemons.values().stream().map(daemon -> daemon.view(nowMs)).toList();
  }

  public synchronized Optional<DaemonDetail> daemon(long runId) {
    long nowMs = expire();
    return Optional.ofNullable(daemons.get(runId)).map(daemon -> daemon.detail(nowMs));
  }

  public synchronized Optional<LinkDetail> link(long runId, long peerRunId) {
    long nowMs = expire();
    return findLive(runId).flatMap(daemon -> daemon.link(peerRunId, nowMs));
  }

  private Optional<Registration> findLive(long runId) {
    return Optional.ofNullable(daemons.get(runId)).filter(daemon -> daemon.state().isLive());
  }

  private List<Registration> live() {
    return daemons.values().stream().filter(daemon -> daemon.state().isLive()).toList();
  }

  /** Returns the time. */
  private long expire() {
    long nowMs = clockMs.getAsLong();
    for (Registration daemon : live()) {
      if (nowMs - daemon.renewedAtMs() > lease.toMillis()) {
        daemon.end(State.LOST);
        log.accept("The lease of " + daemon + " has run out");
        onListChanged(daemon);
      }
    }
    List<Registration> live = live();
    List<Registration> remembered =
        daemons.values().stream()
            .filter(daemon -> !daemon.state().isLive())
            .filter(daemon -> nowMs - daemon.renewedAtMs() < REMEMBERED.toMillis())
            .filter(daemon -> live.stream().noneMatch(daemon::isSameSiteAs))
            .sorted(Comparator.comparingLong(Registration::renewedAtMs).reversed())
            .limit(Exchange.MAX_DAEMONS)
            .toList();
    daemons.values().removeIf(daemon -> !daemon.state().isLive() && !remembered.contains(daemon));
    return nowMs;
  }

  private void onListChanged(Registration cause) {
    version++;
    live().stream().filter(daemon -> !daemon.equals(cause)).forEach(this::announceTo);
  }

  private void announceTo(Registration daemon) {
    Renewal latest = daemon.latest();
    int port = latest.announcementPort();
    if (port > 0 && port <= 0xffff) {
      announcer.accept(
          new Announcement(latest.report().runId(), latest.number(), ++announcements, version),
          new InetSocketAddress(daemon.addresses().seenFrom(), port));
    }
  }
}
