package io.fjm2.norm.net;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The network interface to multicast on, and why.
 *
 * @param name the interface
 * @param address its address in the group's family
 * @param loopback whether traffic stays on this host
 * @param reason for the log
 */
public record InterfaceChoice(String name, InetAddress address, boolean loopback, String reason) {

  /**
   * An interface as the system describes it.
   *
   * @param name its short name
   * @param description its long name, which is the telling one on Windows
   * @param addresses those in the group's family
   * @param up whether it is up and has a carrier
   * @param multicast whether it can multicast
   * @param loopback whether it is the loopback
   * @param pointToPoint whether it is a tunnel
   * @param routed whether the system would send the group's traffic there
   */
  record Candidate(
      String name,
      String description,
      List<InetAddress> addresses,
      boolean up,
      boolean multicast,
      boolean loopback,
      boolean pointToPoint,
      boolean routed) {}

  /** In order of preference. Those after the loopback are used only when asked for. */
  private enum Kind {
    WIRED("wired"),
    WIFI("Wi-Fi"),
    LOOPBACK("loopback"),
    VIRTUAL("a container or VM bridge"),
    VPN("a VPN or tunnel"),
    NO_MULTICAST("without multicast"),
    NO_ADDRESS("without an address of the group's family"),
    DOWN("down");

    final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  private static final Pattern VIRTUAL =
      Pattern.compile(
          "(?i)^(docker|br-|veth|virbr|vnet|vmnet|vboxnet|cni|flannel|cali|cilium|weave|kube|lx[cd]|podman|bridge\\d|awdl|llw|dummy)"
              + "|hyper-v virtual ethernet|virtualbox|vmware virtual");
  private static final Pattern VPN =
      Pattern.compile(
          "(?i)^(u?tun|tap|wg|ppp|ipsec|tailscale|zt|nordlynx|cscotun|gpd)|vpn|wireguard|wintun|tap-windows");
  private static final Pattern WIFI = Pattern.compile("(?i)^(wl|wifi|ath)|wi-?fi|wireless");
  private static final Pattern CIDR =
      Pattern.compile(
          "((?:\\d{1,3}\\.){3}\\d{1,3}|[\\p{XDigit}:]*:[\\p{XDigit}:.]*)(?:/(\\d{1,3}))?");

  /**
   * Chooses among candidates, whatever their order.
   *
   * @param wanted a name, address or CIDR block; empty to choose freely
   * @throws IOException listing the candidates, if none will do
   */
  static InterfaceChoice among(List<Candidate> candidates, String wanted) throws IOException {
    List<Candidate> ranked =
        candidates.stream()
            .sorted(
                Comparator.comparing(InterfaceChoice::kind)
                    .thenComparing(candidate -> !candidate.routed())
                    .thenComparing(candidate ->
                        candidate.addresses().stream().allMatch(InetAddress::isLinkLocalAddress))
                    .thenComparing(Candidate::name))
            .toList();
    Kind worst = wanted.isEmpty() ? Kind.LOOPBACK : Kind.NO_MULTICAST;
    for (Candidate candidate : ranked) {
      Optional<InetAddress> address =
          candidate.addresses().stream()
              .filter(one ->
                  wanted.isEmpty()
                      || candidate.name().equalsIgnoreCase(wanted)
                      || contains(wanted, one))
              .findFirst();
      if (address.isPresent() && kind(candidate).compareTo(worst) <= 0) {
        String others =
            describe(
                ranked.stream().filter(other -> !other.equals(candidate) && !other.loopback()));
        String reason =
            !wanted.isEmpty()
                ? "it matches interface=" + wanted
                : "it is "
                    + kind(candidate).label
                    + (candidate.routed() ? " and has the route" : "")
                    + (others.isEmpty() ? "" : "; passed over " + others);
        return new InterfaceChoice(candidate.name(), address.get(), candidate.loopback(), reason);
      }
    }
    throw new IOException(
        (wanted.isEmpty()
                ? "No network interface is usable"
                : "No usable interface matches interface=" + wanted)
            + ". Set interface to the name, address or CIDR block of one that is up: "
            + describe(ranked.stream())
            + ".");
  }

  /**
   * Refuses a group whose family the network lacks, where {@link #among} would take the loopback.
   *
   * @throws IOException with the cause and the remedy
   */
  static void checkFamily(List<Candidate> candidates, String wanted, InetAddress group)
      throws IOException {
    List<Candidate> eligible =
        candidates.stream()
            .filter(Candidate::up)
            .filter(candidate ->
                wanted.isEmpty()
                    ? medium(candidate).compareTo(Kind.WIFI) <= 0
                    : candidate.name().equalsIgnoreCase(wanted))
            .toList();
    if (!eligible.isEmpty() && eligible.stream().allMatch(one -> one.addresses().isEmpty())) {
      boolean ipv4 = group instanceof Inet4Address;
      throw new IOException(
          String.format(
              "The group %s is %s, but %s has no %2$s address. Give it one, or use a group of the"
                  + " other family, such as %s. For this host alone, use fjm2://localhost.",
              NetUtil.toAddressString(group),
              ipv4 ? "IPv4" : "IPv6",
              eligible.get(0).name(),
              ipv4 ? "fjm2://[ff12::7002]" : "fjm2://239.255.70.2"));
    }
  }

  /** Lists this host's interfaces for reaching an address. */
  static List<Candidate> candidates(InetSocketAddress group) throws IOException {
    if (group.getAddress() instanceof Inet6Address && !NioSocket.hasIpv6()) {
      throw new IOException(
          "The group is IPv6, which is switched off on this host or by java.net.preferIPv4Stack:"
              + " switch it on, or use an IPv4 group such as fjm2://239.255.70.2.");
    }
    return candidates(group.getAddress().getClass()::isInstance, routeTo(group));
  }

  /** Lists this host's interfaces, with their addresses of both families. */
  static List<Candidate> candidates() throws IOException {
    return candidates(address -> true, null);
  }

  private static List<Candidate> candidates(
      Predicate<InetAddress> usable, @Nullable InetAddress routed) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    for (NetworkInterface one : Collections.list(NetworkInterface.getNetworkInterfaces())) {
      List<InetAddress> addresses =
          one.inetAddresses()
              .filter(usable)
              .sorted(
                  Comparator.comparing(InetAddress::isLinkLocalAddress)
                      .thenComparing(Inet6Address.class::isInstance))
              .toList();
      try {
        candidates.add(
            new Candidate(
                one.getName(),
                Objects.toString(one.getDisplayName(), ""),
                addresses,
                one.isUp(),
                one.supportsMulticast(),
                one.isLoopback(),
                one.isPointToPoint(),
                routed != null && addresses.contains(routed)));
      } catch (SocketException vanished) {
        LoggerFactory.getLogger(InterfaceChoice.class)
            .debug("Interface {} has gone", one.getName(), vanished);
      }
    }
    return candidates;
  }

  /** Connecting a UDP socket looks the route up and sends nothing. */
  static InetAddress routeTo(InetSocketAddress destination) throws IOException {
    try (DatagramChannel probe = DatagramChannel.open(NioSocket.family(destination.getAddress()))) {
      probe.connect(destination);
      return ((InetSocketAddress) probe.getLocalAddress()).getAddress();
    } catch (SocketException noRoute) {
      return InetAddress.getByAddress(new byte[4]);
    }
  }

  private static Kind kind(Candidate candidate) {
    if (!candidate.up()) {
      return Kind.DOWN;
    } else if (candidate.addresses().isEmpty()) {
      return Kind.NO_ADDRESS;
    }
    return medium(candidate);
  }

  private static Kind medium(Candidate candidate) {
    Predicate<Pattern> named =
        pattern ->
            pattern.matcher(candidate.name()).find()
                || pattern.matcher(candidate.description()).find();
    if (candidate.loopback()) {
      return Kind.LOOPBACK; // Linux multicasts on it without saying so
    } else if (candidate.pointToPoint() || named.test(VPN)) {
      return Kind.VPN;
    } else if (!candidate.multicast()) {
      return Kind.NO_MULTICAST;
    }
    return named.test(VIRTUAL) ? Kind.VIRTUAL : named.test(WIFI) ? Kind.WIFI : Kind.WIRED;
  }

  private static String describe(Stream<Candidate> candidates) {
    return candidates
        .limit(20)
        .map(candidate ->
            candidate.name()
                + " ("
                + candidate.addresses().stream()
                    .limit(1)
                    .map(address -> address.getHostAddress() + ", ")
                    .collect(Collectors.joining())
                + kind(candidate).label
                + ")")
        .collect(Collectors.joining(", "));
  }

  private static boolean contains(String block, InetAddress address) {
    Matcher parts = CIDR.matcher(block);
    byte[] network =
        parts.matches() ? NetUtil.createByteArrayFromIpAddressString(parts.group(1)) : null;
    byte[] bytes = address.getAddress();
    if (network == null || network.length != bytes.length) {
      return false;
    }
    int hostBits =
        parts.group(2) == null ? 0 : Byte.SIZE * bytes.length - Integer.parseInt(parts.group(2));
    return hostBits >= 0
        && new BigInteger(1, network).xor(new BigInteger(1, bytes)).bitLength() <= hostBits;
  }
}
