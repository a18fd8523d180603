package io.fjm2.race;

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

  public static String address(int host) {
    return "10.77.1." + host;
  }
}
