package io.fjm2.norm.tunnel;

import io.fjm2.api.Fjm2Url;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.seal.SharedKey;
import java.net.InetSocketAddress;

/**
 * What is fixed for the life of a tunnel.
 *
 * @param name how others show this end to people
 * @param local where to take UDP, and at a gateway TCP
 * @param site whether this is a gateway, rather than a client, which only dials
 * @param key shared by all ends
 * @param transport of which the kind, the MTU and the receive buffer count
 */
public record TunnelSettings(
    String name,
    InetSocketAddress local,
    boolean site,
    SharedKey key,
    TransportSettings transport) {
  public static final int DEFAULT_PORT = 17003;

  /**
   * Reads {@code HOST[:PORT]}, without resolving it.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static InetSocketAddress address(String text) {
    return Fjm2Url.hostAndPort(text.strip(), DEFAULT_PORT);
  }
}
