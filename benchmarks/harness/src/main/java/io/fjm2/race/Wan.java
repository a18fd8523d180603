package io.fjm2.race;

import java.util.List;

/**
 * Who is where in a race across two sites. The subscriber is at the near one, and each site's
 * broker or fjm2d runs on its gateway host.
 */
public final class Wan {
  public static final int NEAR_GATEWAY = Hosts.BROKER;
  public static final int FAR_GATEWAY = 5;
  public static final int MIDDLE = 6;
  public static final int MAX_CLIENTS = 3;

  public static final String NEAR_ADDRESS = "10.77.0.1";
  public static final String FAR_ADDRESS = "10.77.0.2";
  public static final String MIDDLE_ADDRESS = "10.77.0.100";
  public static final int FJM2D_PORT = 17003;

  /** TCP crosses the delay line inside VXLAN. */
  public static final int VXLAN_PORT = 4789;

  /** System properties: a worker's own site's gateway, and whom that dials, if it does. */
  public static final String GATEWAY = "race.gateway";

  public static final String PEER = "race.peer";

  private static final List<String> NAMES = List.of("ga", "a2", "b1", "b2", "gb", "admin");

  private Wan() {}

  /** Returns the test network's name for a host. */
  public static String name(int host) {
    return NAMES.get(host - 1);
  }

  /** Returns the round trip that is added, or 0. */
  public static int roundTripMs(Case race) {
    return race.text(Setting.WAN).endsWith("ms")
        ? Integer.parseInt(race.text(Setting.WAN).replace("ms", ""))
        : 0;
  }

  /** Returns the flags that tell a worker where it is. */
  public static List<String> jvmFlags(Case race, int host) {
    String gateway =
        "-D" + GATEWAY + "=" + (host <= Hosts.FIRST_SUBSCRIBER ? "10.77.1.254" : "10.77.2.254");
    return host == FAR_GATEWAY
        ? List.of(
            gateway, "-D" + PEER + "=" + (roundTripMs(race) > 0 ? MIDDLE_ADDRESS : NEAR_ADDRESS))
        : List.of(gateway);
  }
}
