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
    boolean hostOnly = url.reach() == Fjm2Url.Reach.LOCALHOST;
    return new TransportSettings(
        url.group(),
        0,
        url.get(Options.INTERFACE),
        hostOnly,
        hostOnly ? 0 : url.get(Options.TTL),
        url.get(Options.MTU),
        url.get(Options.TRANSPORT),
        url.get(Options.RECEIVE_BUFFER));
  }

  boolean isMulticast() {
    return destination.getAddress().isMulticastAddress();
  }
}
