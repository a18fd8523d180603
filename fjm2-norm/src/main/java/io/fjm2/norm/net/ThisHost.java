package io.fjm2.norm.net;

import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;

/** Tells this host's addresses from others. */
public final class ThisHost {
  private ThisHost() {}

  /** Says whether an interface has the address; {@code ifUnknown} if the system will not say. */
  public static boolean has(InetAddress address, boolean ifUnknown) {
    try {
      return NetworkInterface.getByInetAddress(address) != null;
    } catch (SocketException e) {
      return ifUnknown;
    }
  }
}
