package io.fjm2.admin.directory;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Where a daemon might be dialled.
 *
 * @param listenHost what it says it listens on
 * @param seenFrom where its renewals come from, which behind NAT is the only public address
 */
public record Addresses(String listenHost, int port, InetAddress seenFrom) {
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
  private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}.]*:[\\p{XDigit}.:]+");
  private static final Pattern NAME = Pattern.compile("[\\w.-]+");

  /** Parses an IP address, without its zone, which means nothing elsewhere. It never asks DNS. */
  public static Optional<InetAddress> literal(String text) {
    String bare = text.replaceAll("^\\[|%.*|]$", "");
    try {
      if (IPV6.matcher(bare).matches()) {
        return Optional.of(InetAddress.getByName("[" + bare + "]"));
      }
      return IPV4.matcher(bare).matches()
          ? Optional.of(InetAddress.getByName(bare))
          : Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }

  List<String> all() {
    return offeredTo(this);
  }

  /** Leaves out what cannot work from there: a wildcard, and another host's loopback. */
  List<String> offeredTo(Addresses asker) {
    if (port < 1 || port > 0xffff) {
      return List.of();
    }
    boolean sameHost =
        seenFrom.equals(asker.seenFrom)
            || (seenFrom.isLoopbackAddress() && asker.seenFrom.isLoopbackAddress());
    Set<String> hosts = new LinkedHashSet<>();
    Optional<InetAddress> listen =
        listenHost.equalsIgnoreCase("localhost")
            ? Optional.of(InetAddress.getLoopbackAddress())
            : literal(listenHost);
    if (listen.isEmpty() && NAME.matcher(listenHost).matches()) {
      hosts.add(listenHost.toLowerCase(Locale.ROOT));
    }
    for (InetAddress address : List.of(listen.orElse(seenFrom), seenFrom)) {
      if (!address.isAnyLocalAddress() && (sameHost || !address.isLoopbackAddress())) {
        String text = address.getHostAddress();
        hosts.add(text.contains(":") ? "[" + text + "]" : text);
      }
    }
    return hosts.stream().map(host -> host + ":" + port).toList();
  }
}
