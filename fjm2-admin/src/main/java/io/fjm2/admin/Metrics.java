package io.fjm2.admin;

import io.fjm2.admin.directory.Views.DaemonView;
import io.fjm2.admin.directory.Views.LinkView;
import io.fjm2.admin.directory.Views.State;
import io.fjm2.api.LogText;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The directory in Prometheus's text format. Topics are left out: their names have no bound. */
final class Metrics {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final StringBuilder out = new StringBuilder();
  private final List<DaemonView> live;

  private Metrics(List<DaemonView> daemons) {
    live = daemons.stream().filter(daemon -> daemon.state().isLive()).toList();
  }

  static String of(List<DaemonView> daemons, Map<String, Long> refusals, Announcer announcer) {
    Metrics metrics = new Metrics(daemons);
    metrics.writeAdmin(refusals, announcer);
    metrics.writeDaemons(daemons);
    metrics.writeLinks();
    return metrics.out.toString();
  }

  private void writeAdmin(Map<String, Long> refusals, Announcer announcer) {
    family("admin_daemons", "Daemons that hold a lease.").add("", live.size());
    Family refused = family("admin_refusals_total", "Requests that the admin has refused.");
    refusals.forEach((reason, count) -> refused.add(label("reason", reason), count));
    Family announced = family("admin_announcements_total", "Announcements by UDP.");
    announced.add(label("result", "sent"), announcer.sent());
    announced.add(label("result", "failed"), announcer.failed());
  }

  private void writeDaemons(List<DaemonView> daemons) {
    Family up = family("daemon_up", "1 with a lease, 0 if lost or stopped a short while ago.");
    daemons.forEach(daemon -> up.add(labels(daemon), daemon.state().isLive() ? 1 : 0));
    perDaemon("paused", "1 while paused.", daemon -> daemon.state() == State.PAUSED ? 1 : 0);
    perDaemon("heap_used_bytes", "Heap in use.", DaemonView::heapUsedBytes);
    perDaemon("heap_max_bytes", "The heap's limit.", DaemonView::heapMaxBytes);
    perDaemon("cpu_seconds_total", "The process's CPU time.", DaemonView::cpuSeconds);
    Family refused = family("daemon_refusals_total", "What a daemon has refused.");
    for (DaemonView daemon : live) {
      daemon
          .refusals()
          .forEach((reason, count) ->
              refused.add(labels(daemon) + "," + label("reason", reason), count));
    }
  }

  private void writeLinks() {
    perLink("up", "1 while the link carries messages.", link -> link.up() ? 1 : 0);
    perLink("round_trip_seconds", "The round trip.", LinkView::roundTripSeconds);
    perLink("datagram_bytes", "The size of a full datagram.", LinkView::datagramBytes);
    perLink("sent_bytes_total", "Bytes to the peer.", link -> link.sent().bytes());
    perLink("received_bytes_total", "Bytes from the peer.", link -> link.received().bytes());
    perLink("sent_messages_total", "Messages to the peer.", link -> link.sent().messages());
    perLink(
        "received_messages_total", "Messages from the peer.", link -> link.received().messages());
    perLink("sent_packets_total", "Packets to the peer.", LinkView::packetsSent);
    perLink("repaired_packets_total", "Packets that were repairs.", LinkView::packetsRepaired);
  }

  private void perDaemon(String name, String help, Function<DaemonView, Number> value) {
    Family family = family("daemon_" + name, help);
    live.forEach(daemon -> family.add(labels(daemon), value.apply(daemon)));
  }

  private void perLink(String name, String help, Function<LinkView, Number> value) {
    Family family = family("link_" + name, help);
    for (DaemonView daemon : live) {
      for (LinkView link : daemon.links()) {
        String peer = label("peer", link.peerName()) + "," + label("peer_run", link.peerId());
        family.add(labels(daemon) + "," + peer, value.apply(link));
      }
    }
  }

  private interface Family {
    void add(String labels, Number value);
  }

  private Family family(String name, String help) {
    String type = name.endsWith("_total") ? "counter" : "gauge";
    out.append("# HELP fjm2_%s %s\n# TYPE fjm2_%s %s\n".formatted(name, help, name, type));
    return (labels, value) ->
        out.append("fjm2_")
            .append(name)
            .append(labels.isEmpty() ? " " : "{" + labels + "} ")
            .append(value)
            .append('\n');
  }

  /** Two sites may have one name, so the run is a label too. */
  private static String labels(DaemonView daemon) {
    return label("site", daemon.name()) + "," + label("run", daemon.id());
  }

  private static String label(String name, String value) {
    return name
        + "=\""
        + LogText.printable(value).replace("\\", "\\\\").replace("\"", "\\\"")
        + '"';
  }
}
