package io.fjm2.race;

/** Who is where on the test network. */
public final class Hosts {
  public static final String SUBNET = "10.77.1.0/24";
  public static final int BROKER = 1;
  public static final int FIRST_SUBSCRIBER = 2;

  private Hosts() {}

  public static String address(int host) {
    return "10.77.1." + host;
  }
}
