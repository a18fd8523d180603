package io.fjm2.norm.net;

import io.fjm2.norm.net.InterfaceChoice.Candidate;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The interface that a transport's sockets are on, as it was when they were opened.
 *
 * @param via the interface
 * @param choice its name and address, and why it was taken
 * @param bound the address to bind: the wildcard, for a unicast domain on all interfaces
 * @param mtu the largest IP packet that it takes
 */
public record Link(NetworkInterface via, InterfaceChoice choice, InetAddress bound, int mtu) {
  private static final int IPV4_HEADERS = 28;
  private static final int IPV6_HEADERS = 48;

  /**
   * Chooses a link.
   *
   * @throws IOException with the cause and the remedy
   */
  static Link choose(TransportSettings settings) throws IOException {
    return choose(settings, settings.via());
  }

  /** Returns the bytes of IP and UDP headers in each packet. */
  int headerBytes() {
    return headerBytes(bound);
  }

  static int headerBytes(InetAddress family) {
    return family instanceof Inet4Address ? IPV4_HEADERS : IPV6_HEADERS;
  }

  /** Says whether traffic stays on this host only because there was no network to be had. */
  public boolean isLastResort(TransportSettings settings) {
    return settings.isMulticast()
        && choice.loopback()
        && !settings.hostOnly()
        && settings.via().isEmpty();
  }

  @Override
  public String toString() {
    return bound.isAnyLocalAddress()
        ? "all interfaces"
        : choice.name() + " (" + NetUtil.toAddressString(choice.address()) + ")";
  }

  /** Returns this link as it is now. Another card may be on another network, so none stands in. */
  Link chooseAgain(TransportSettings settings) throws IOException {
    return choose(
        settings, settings.via().isEmpty() && !choice.loopback() ? choice.name() : settings.via());
  }

  /** Returns why sockets that were opened on this link no longer work, or null if they do. */
  @Nullable String fault() {
    if (bound.isAnyLocalAddress()) {
      return null;
    }
    try {
      NetworkInterface now = NetworkInterface.getByName(via.getName());
      if (now == null || now.getIndex() != via.getIndex()) {
        return "has gone";
      }
      if (!now.isUp()) {
        return "is down";
      }
      return now.inetAddresses().anyMatch(bound::equals) ? null : "has lost that address";
    } catch (SocketException e) {
      return null; // as when descriptors have run out; an interface that is going shows next time
    }
  }

  /** Says whether a socket on this link has the family of an address. */
  boolean reaches(InetAddress address) {
    return bound.getClass() == address.getClass()
        || (bound.isAnyLocalAddress() && address instanceof Inet4Address);
  }

  private static Link choose(TransportSettings settings, String wanted) throws IOException {
    if (settings.isMesh()) {
      return forMesh(wanted);
    }
    if (!settings.isMulticast()) {
      return towards(settings.destination());
    }
    if (settings.hostOnly() && !wanted.isEmpty()) {
      throw new IOException(
          "fjm2://localhost never leaves the loopback interface: drop the interface option,"
              + " or name a group such as fjm2://239.255.70.2.");
    }
    List<Candidate> candidates =
        InterfaceChoice.candidates(settings.destination()).stream()
            .filter(candidate -> candidate.loopback() || !settings.hostOnly())
            .toList();
    InterfaceChoice.checkFamily(candidates, wanted, settings.destination().getAddress());
    return on(InterfaceChoice.among(candidates, wanted));
  }

  private static Link forMesh(String wanted) throws IOException {
    List<Candidate> candidates = InterfaceChoice.candidates();
    Link best = on(InterfaceChoice.among(candidates, wanted));
    if (!wanted.isEmpty()) {
      return best;
    }
    // Any interface may lead to a peer, so the narrowest decides.
    int mtu = Integer.MAX_VALUE;
    for (Candidate candidate : candidates) {
      NetworkInterface one = candidate.up() ? NetworkInterface.getByName(candidate.name()) : null;
      mtu = one == null ? mtu : Math.min(mtu, mtuOf(one));
    }
    InetAddress wildcard = InetAddress.getByAddress(new byte[NioSocket.hasIpv6() ? 16 : 4]);
    return new Link(best.via, best.choice, wildcard, mtu);
  }

  private static Link towards(InetSocketAddress peer) throws IOException {
    InetAddress address = InterfaceChoice.routeTo(peer);
    NetworkInterface via = NetworkInterface.getByInetAddress(address);
    if (via == null) {
      throw new IOException(
          "No interface leads to " + peer + ": check the address and the routes.");
    }
    return on(new InterfaceChoice(via.getName(), address, via.isLoopback(), "it has the route"));
  }

  private static Link on(InterfaceChoice choice) throws IOException {
    NetworkInterface via = NetworkInterface.getByName(choice.name());
    if (via == null) {
      throw new IOException("Interface " + choice.name() + " has just gone: connect again.");
    }
    return new Link(via, choice, choice.address(), mtuOf(via));
  }

  private static int mtuOf(NetworkInterface via) throws SocketException {
    int mtu = via.getMTU();
    return mtu > 0 ? mtu : Integer.MAX_VALUE;
  }
}
