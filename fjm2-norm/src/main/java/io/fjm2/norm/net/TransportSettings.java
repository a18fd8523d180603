package io.fjm2.norm.net;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import java.net.InetSocketAddress;
import java.util.List;

/**
 * Where and how a transport sends and listens.
 *
 * @param destination a multicast group, the one peer of a unicast session, or the wildcard address
 *     for a unicast domain
 * @param localPort the port to listen on without multicast; 0 for any
 * @param via the interface to ask for, as in {@link InterfaceChoice#among}
 * @param hostOnly whether traffic must stay on the loopback interface
 * @param ttl for multicast
 * @param mtu the largest IP packet to send, unless the interface's is smaller
 * @param kind NIO or epoll
 * @param spinning whether the event loop never sleeps
 * @param receiveBuffer the socket buffer to ask for
 * @param seeds of a unicast domain, unresolved
 * @param keyFile the path of the key; empty for none
 */
public record TransportSettings(
    InetSocketAddress destination,
    int localPort,
    String via,
    boolean hostOnly,
    int ttl,
    int mtu,
    Options.Transport kind,
    boolean spinning,
    int receiveBuffer,
    List<InetSocketAddress> seeds,
    String keyFile) {

  public static TransportSettings of(Fjm2Url url) {
    int localPort = url.reach() == Fjm2Url.Reach.UNICAST ? url.group().getPort() : 0;
    return of(url, url.group(), localPort, url.reach() == Fjm2Url.Reach.LOCALHOST);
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
        url.get(Options.IDLE) == Options.Idle.SPIN,
        url.get(Options.RECEIVE_BUFFER),
        url.peers(),
        url.get(Options.KEY_FILE));
  }

  /** Says whether traffic cannot cross a router. */
  public boolean isLocal() {
    return isMulticast() && ttl <= 1;
  }

  /** Says whether this is a unicast domain, whose nodes find each other. */
  boolean isMesh() {
    return destination.getAddress().isAnyLocalAddress();
  }

  /** Returns one of a multicast domain's groups. */
  InetSocketAddress group(int index) {
    return Fjm2Url.groupAfter(destination, index);
  }

  boolean isMulticast() {
    return destination.getAddress().isMulticastAddress();
  }
}
