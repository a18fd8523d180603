package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import java.io.IOException;
import java.util.List;

/** Shapes the path between the two sites of a race. */
final class WanPath {
  private WanPath() {}

  /**
   * Loss is applied each way in the middle, and the bottleneck in front of the subscriber's site.
   */
  static void impair(Network network, Case race) throws IOException, InterruptedException {
    if (race.has(Setting.LOSS)) {
      network.impair("loss", Wan.MIDDLE, race.text(Setting.LOSS));
    }
    if (race.has(Setting.RATE)) {
      network.impair("rate", Wan.NEAR_GATEWAY, race.text(Setting.RATE));
    }
    if (race.has(Setting.WIRE)) {
      for (int host : List.of(Wan.FAR_GATEWAY, Wan.MIDDLE)) {
        network.impair("wire", host);
      }
    }
  }

  /** Routes IP between the sites along the same path, for the TCP flow. */
  static void route(Network network, Case race) throws IOException, InterruptedException {
    boolean delayed = Wan.roundTripMs(race) > 0;
    join(network, Wan.NEAR_GATEWAY, 1, 2, delayed ? Wan.MIDDLE_ADDRESS : Wan.FAR_ADDRESS);
    join(network, Wan.FAR_GATEWAY, 2, 1, delayed ? Wan.MIDDLE_ADDRESS : Wan.NEAR_ADDRESS);
  }

  private static void join(Network network, int gateway, int site, int other, String remote)
      throws IOException, InterruptedException {
    String script =
        """
        ip link add vx type vxlan id 1 nolearning dev wan0 remote %s dstport %d
        ip address add 10.77.9.%d/24 dev vx
        ethtool -K vx tx off >/dev/null # the delay line would pass on unfinished checksums
        ip link set vx up
        ip route add 10.77.%4$d.0/24 via 10.77.9.%4$d
        sysctl -qw net.ipv4.ip_forward=1
        """
            .formatted(remote, Wan.VXLAN_PORT, site, other);
    network.run(gateway, "sh", "-ec", script);
    for (int host = Wan.NEAR_GATEWAY + 1; host < Wan.FAR_GATEWAY; host++) {
      if (Wan.name(host).charAt(0) == Wan.name(gateway).charAt(1)) {
        network.run(
            host,
            "ip",
            "route",
            "add",
            "10.77." + other + ".0/24",
            "via",
            "10.77." + site + ".254");
      }
    }
  }
}
