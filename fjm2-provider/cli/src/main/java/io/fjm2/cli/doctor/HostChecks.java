package io.fjm2.cli.doctor;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.norm.net.Link;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.net.UdpTransport;
import java.util.List;

/** What can be judged with no other node. */
final class HostChecks {
  /** Under what any system grants by default, and too little for one burst of datagrams. */
  private static final int TINY_BUFFER_BYTES = 128 << 10;

  private HostChecks() {}

  static List<Finding> of(Fjm2Url url, TransportSettings settings, UdpTransport transport) {
    return List.of(
        link(url, settings, transport.link()),
        transport(url, transport.name()),
        buffer(settings.receiveBuffer(), transport.grantedBufferBytes()));
  }

  private static Finding link(Fjm2Url url, TransportSettings settings, Link link) {
    if (link.isLastResort(settings)) {
      return Finding.problem(
          "interface",
          "Traffic stays on this host, on " + link + ": " + link.choice().reason() + ".",
          "Connect a network, or name one in the option interface.");
    }
    if (url.reach() == Fjm2Url.Reach.LOCALHOST) {
      return Finding.note(
          "interface",
          "fjm2://localhost stays on this host, on " + link + ".",
          "To reach other hosts, use a group: --url fjm2://239.255.70.2");
    }
    return Finding.ok(
        "interface",
        link + (link.bound().isAnyLocalAddress() ? "" : ": " + link.choice().reason()) + ".");
  }

  private static Finding transport(Fjm2Url url, String name) {
    boolean fellBack = name.equals("nio") && url.get(Options.TRANSPORT) == Options.Transport.AUTO;
    return fellBack && System.getProperty("os.name").equals("Linux")
        ? Finding.note(
            "transport",
            "nio, since Netty's faster epoll transport does not load here.",
            "Check that java.io.tmpdir may hold programs; transport=epoll shows the cause.")
        : Finding.ok("transport", name + ".");
  }

  private static Finding buffer(int asked, int granted) {
    String size = granted / 1024 + " KiB";
    String remedy =
        granted < asked
            ? "On Linux: sysctl -w net.core.rmem_max=" + asked
            : "Raise the option receiveBuffer, or drop it.";
    if (granted < TINY_BUFFER_BYTES) {
      return Finding.problem(
          "buffers", "The socket buffer is tiny, " + size + ", so flows will crawl.", remedy);
    }
    return granted < asked
        ? Finding.note(
            "buffers",
            "The socket buffer is capped at " + size + ", which slows large flows.",
            remedy)
        : Finding.ok("buffers", "The socket buffer has " + size + ".");
  }
}
