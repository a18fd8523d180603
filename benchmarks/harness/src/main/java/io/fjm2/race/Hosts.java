package io.fjm2.race;

import java.util.Map;

/** Who is where on the test network. */
public final class Hosts {
  public static final String SUBNET = "10.77.1.0/24";
  public static final int BROKER = 1;
  public static final int FIRST_SUBSCRIBER = 2;

  private Hosts() {}

  /** Returns where this process finds its broker. */
  public static String broker() {
    return System.getProperty(Wan.GATEWAY, address(BROKER));
  }

  /** Returns the URL of FJM2's domain. By unicast, the first subscriber introduces the others. */
  public static String fjm2Url(Case race, Map<String, String> options) {
    return (race.has(Setting.REACH)
            ? "fjm2://unicast:17002?peers=" + address(FIRST_SUBSCRIBER) + "&"
            : "fjm2://239.255.70.2:17002?")
        + (race.has(Setting.STORE) ? "durable=true&" : "")
        + Pairs.format(options, "&");
  }

  public static String address(int host) {
    return "10.77.1." + host;
  }
}
