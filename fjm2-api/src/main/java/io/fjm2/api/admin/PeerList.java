package io.fjm2.api.admin;

import java.util.List;

/**
 * Where one daemon may find the others.
 *
 * @param addresses each as HOST:PORT or [IPv6]:PORT; a daemon may have two
 */
public record PeerList(long version, List<String> addresses) {
  public PeerList {
    addresses = Exchange.clip(addresses, 2 * Exchange.MAX_DAEMONS);
  }
}
