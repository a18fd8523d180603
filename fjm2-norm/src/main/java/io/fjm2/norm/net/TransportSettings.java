package io.fjm2.norm.net;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import java.net.InetSocketAddress;

/**
 * Where and how a transport sends and listens.
 *
 * @param destination a multicast group, or the one peer of a unicast session
 * @param localPort the port to listen on in a unicast session; 0 for any
 * @param via the interface to ask for, as in {@link InterfaceChoice#among}
 * @param hostOnly whether traffic must stay on the loopback interface
 * @param ttl for multicast
 * @param mtu the largest IP packet to send, unless the interface's is smaller
 * @param kind NIO or epoll
 * @param receiveBuffer the socket buffer to ask for
 */
public record TransportSettings(
    InetSocketAddress destination,
    int localPort,
    String via,
    boolean hostOnly,
    int ttl,
    int mtu,
    Options.Transport kind,
    int receiveBuffer) {

  public static TransportSettings of(Fjm2Url url) {
    return of(url, url.group(), 0, url.reach() == Fjm2Url.Reach.LOCALHOST);
  }

  /** Takes a URL's options, but not its domain. */
  public static TransportSettings of(Fjm2Url url, InetSocketAddress destination, int localPort) {
    return of(url, destination, localPort, false);
  }

  private static TransportSettings of(
      Fjm2Url url, InetSocketAddress destination, int localPort, boolean hostOnly) {
    return new TransportSettings(
        destination,
        localPort,
        url.get(Options.INTERFACE),
        hostOnly,
        hostOnly ? 0 : url.get(Options.TTL),
        url.get(Options.MTU),
        url.get(Options.TRANSPORT),
        url.get(Options.RECEIVE_BUFFER));
  }

  /** Says whether traffic cannot cross a router. */
  public boolean isLocal() {
    return isMulticast() && ttl <= 1;
  }

  boolean isMulticast() {
    return destination.getAddress().isMulticastAddress();
  }
}
