package io.fjm2.cli.doctor;

import io.fjm2.norm.net.Link;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.Probe;
import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hears what a node would not: the group on every other interface, and the beacons by which doctors
 * find each other without multicast.
 */
final class Ears implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Ears.class);
  private static final int MAX_INTERFACES = 32;

  /** Also enough of any other datagram to tell its kind. */
  private static final int BEACON_BYTES = 64;

  private final Selector selector = Selector.open();
  private final ByteBuffer datagram = ByteBuffer.allocate(BEACON_BYTES);
  private final List<InetAddress> beaconTargets = new ArrayList<>();
  private final InetSocketAddress group;
  private final Evidence evidence;
  private @Nullable DatagramChannel beacons;

  Ears(InetSocketAddress group, Evidence evidence) throws IOException {
    this.group = group;
    this.evidence = evidence;
  }

  /** Joins the group on this interface and, unless it must stay on this host, on all others. */
  void listen(Link link, boolean hostOnly, List<InetAddress> expected) throws IOException {
    join(link.via());
    if (hostOnly) {
      return;
    }
    for (NetworkInterface other :
        NetworkInterface.networkInterfaces()
            .filter(one -> !one.getName().equals(link.via().getName()))
            .filter(one -> one.inetAddresses().anyMatch(this::hasFamily))
            .limit(MAX_INTERFACES)
            .toList()) {
      tolerate(() -> join(other));
    }
    tolerate(() -> beacons = open(link.bound(), null));
    broadcastOf(link).ifPresent(beaconTargets::add); // which the sockets above hear too
    expected.stream().filter(this::hasFamily).forEach(beaconTargets::add);
  }

  /** Tells other doctors the port at which this one takes probes. */
  void sendBeacons(int port) {
    DatagramChannel socket = beacons;
    ByteBuffer beacon = ByteBuffer.allocate(BEACON_BYTES).put(Probe.BEACON).putChar((char) port);
    for (InetAddress target : beaconTargets) {
      if (socket != null) {
        tolerate(() -> socket.send(beacon.clear(), new InetSocketAddress(target, group.getPort())));
      }
    }
  }

  /** Reads until a time by {@link System#nanoTime}. */
  void hearUntil(long deadlineNs) throws IOException {
    for (long leftNs = 1; leftNs > 0; leftNs = deadlineNs - System.nanoTime()) {
      selector.select(key -> tolerate(() -> read(key)), leftNs / 1_000_000 + 1);
    }
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }

  private void read(SelectionKey key) throws IOException {
    InetSocketAddress from =
        (InetSocketAddress) ((DatagramChannel) key.channel()).receive(datagram.clear());
    if (from == null || datagram.flip().remaining() < Probe.MIN_BYTES) {
      return;
    }
    if (Probe.isBeacon(datagram)) {
      evidence.onBeacon(new InetSocketAddress(from.getAddress(), datagram.getChar(1)));
    } else if (key.attachment() instanceof NetworkInterface joined
        && (Seal.isSealed(datagram)
            || Probe.read(datagram) != null
            || datagram.get(0) >> 4 == Norm.VERSION)) {
      evidence.onMulticast(from, arrivedOn(joined, from.getAddress()), Seal.isSealed(datagram));
    }
  }

  /** Linux gives an IPv6 socket its group from every interface, so there the source must tell. */
  private static List<String> arrivedOn(NetworkInterface joined, InetAddress source) {
    boolean plausible =
        !(source instanceof Inet6Address ipv6)
            || (ipv6.isLinkLocalAddress()
                ? ipv6.getScopeId() == joined.getIndex()
                : joined.getInterfaceAddresses().stream().anyMatch(own -> covers(own, source)));
    return plausible ? List.of(joined.getName()) : List.of();
  }

  private static boolean covers(InterfaceAddress own, InetAddress other) {
    return own.getAddress() instanceof Inet6Address
        && ByteBuffer.wrap(own.getAddress().getAddress()).getLong()
            == ByteBuffer.wrap(other.getAddress()).getLong(); // a link's prefix has 64 bits
  }

  private void join(NetworkInterface via) throws IOException {
    InetAddress wildcard =
        InetAddress.getByAddress(new byte[group.getAddress().getAddress().length]);
    open(wildcard, via).join(group.getAddress(), via);
  }

  private DatagramChannel open(InetAddress local, @Nullable NetworkInterface via)
      throws IOException {
    DatagramChannel socket =
        DatagramChannel.open(
            local instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6);
    socket.configureBlocking(false).register(selector, SelectionKey.OP_READ, via);
    return socket
        .setOption(StandardSocketOptions.SO_REUSEADDR, true)
        .setOption(StandardSocketOptions.SO_BROADCAST, true)
        .bind(new InetSocketAddress(local, group.getPort()));
  }

  private boolean hasFamily(InetAddress address) {
    return address.getClass() == group.getAddress().getClass();
  }

  private static Optional<InetAddress> broadcastOf(Link link) throws IOException {
    for (InterfaceAddress own : link.via().getInterfaceAddresses()) {
      int hostBits = Integer.SIZE - own.getNetworkPrefixLength();
      if (own.getAddress().equals(link.bound())
          && link.bound() instanceof Inet4Address
          && !link.choice().loopback()
          && hostBits > 1) {
        ByteBuffer address = ByteBuffer.wrap(link.bound().getAddress());
        address.putInt(0, address.getInt(0) | -1 >>> (Integer.SIZE - hostBits));
        return Optional.of(InetAddress.getByAddress(address.array()));
      }
    }
    return Optional.empty();
  }

  private interface Step {
    void run() throws IOException;
  }

  /** What fails here only leaves the doctor with less evidence. */
  private static void tolerate(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      LOG.debug("A side channel failed", e);
    }
  }
}
