package io.fjm2.admin.directory;

import io.fjm2.admin.directory.Views.DaemonDetail;
import io.fjm2.admin.directory.Views.DaemonView;
import io.fjm2.admin.directory.Views.LinkDetail;
import io.fjm2.admin.directory.Views.State;
import io.fjm2.api.LogText;
import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Lease.Order;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.Renewal;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One run of one daemon. The directory's lock guards it. */
final class Registration {
  /** Renewals that an announcement has brought forward are too close together to give a rate. */
  static final long MIN_SAMPLE_MS = 750;

  private final History history = new History("cpuCores", "heapUsedBytes");
  private final Map<Long, LinkEnd> links = new LinkedHashMap<>();
  private Renewal latest;
  private Addresses addresses;
  private long renewedAtMs;
  private State state = State.RUNNING;
  private Order order = Order.NONE;
  private long sampledAtMs;
  private long sampledCpuNanos;
  private double cpuCores;

  Registration(Renewal first, InetAddress from) {
    latest = first;
    addresses = addressesOf(first.report(), from);
    sampledAtMs = first.uptimeMillis();
    sampledCpuNanos = first.report().cpuNanos();
  }

  private static Addresses addressesOf(DaemonReport report, InetAddress from) {
    return new Addresses(report.listenHost(), report.listenPort(), from);
  }

  void renew(Renewal renewal, InetAddress from, long nowMs) {
    DaemonReport report = renewal.report();
    latest = renewal;
    addresses = addressesOf(report, from);
    renewedAtMs = nowMs;
    state = report.paused() ? State.PAUSED : State.RUNNING;
    if (order == (report.paused() ? Order.PAUSE : Order.RESUME)) {
      order = Order.NONE;
    }
    long uptimeMs = renewal.uptimeMillis();
    if (uptimeMs - sampledAtMs >= MIN_SAMPLE_MS) {
      double seconds = (uptimeMs - sampledAtMs) / 1000.0;
      cpuCores = History.rate(sampledCpuNanos, report.cpuNanos(), seconds) / 1e9;
      sampledAtMs = uptimeMs;
      sampledCpuNanos = report.cpuNanos();
      history.add(nowMs, cpuCores, (double) report.heapUsedBytes());
    }
    updateLinks(report.links(), uptimeMs, nowMs);
  }

  private void updateLinks(List<LinkReport> reports, long uptimeMs, long nowMs) {
    Map<Long, LinkReport> byPeer = new LinkedHashMap<>();
    for (LinkReport report : reports) {
      byPeer.merge(report.peerRunId(), report, (first, second) -> first.up() ? first : second);
    }
    links.keySet().retainAll(byPeer.keySet());
    byPeer.forEach((peer, report) ->
        links
            .computeIfAbsent(peer, _ -> new LinkEnd(report, uptimeMs))
            .update(report, uptimeMs, nowMs));
  }

  /** Drops any order, too: one that arrived long after it was given would be a surprise. */
  void end(State reason) {
    state = reason;
    order = Order.NONE;
    cpuCores = 0;
    links.clear();
  }

  void give(Order newOrder) {
    if (order != Order.STOP) {
      order = newOrder;
    }
  }

  boolean isSameSiteAs(Registration other) {
    return addresses.equals(other.addresses)
        && latest.report().name().equals(other.latest.report().name());
  }

  Renewal latest() {
    return latest;
  }

  Addresses addresses() {
    return addresses;
  }

  long renewedAtMs() {
    return renewedAtMs;
  }

  State state() {
    return state;
  }

  Order order() {
    return order;
  }

  DaemonView view(long nowMs) {
    DaemonReport report = latest.report();
    return new DaemonView(
        HexFormat.of().toHexDigits(report.runId()),
        report.name(),
        state,
        order,
        report.lanUrl(),
        addresses.all(),
        (nowMs - renewedAtMs) / 1000.0,
        latest.uptimeMillis() / 1000,
        report.heapUsedBytes(),
        report.heapMaxBytes(),
        report.cpuNanos() / 1e9,
        cpuCores,
        report.refusals(),
        links.values().stream().map(LinkEnd::view).toList());
  }

  DaemonDetail detail(long nowMs) {
    return new DaemonDetail(view(nowMs), history.view(nowMs));
  }

  Optional<LinkDetail> link(long peerRunId, long nowMs) {
    return Optional.ofNullable(links.get(peerRunId)).map(link -> link.detail(nowMs));
  }

  @Override
  public String toString() {
    return "\"%s\" (run %016x, from %s)"
        .formatted(
            LogText.printable(latest.report().name()),
            latest.report().runId(),
            addresses.seenFrom().getHostAddress());
  }
}
