package io.fjm2.cli.doctor;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.net.UdpTransport;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the evidence of the paths to other nodes. */
final class PathChecks {
  private static final int MAX_NAMES = 8;

  private final List<Finding> findings = new ArrayList<>();
  private final Fjm2Url url;
  private final Evidence evidence;
  private final String via;
  private final int port;

  /** The MTUs that were tried, by the length of their probes. */
  private final NavigableMap<Integer, Integer> mtus;

  /** Those that stayed long enough to be judged, and are on our interface. */
  private final List<Contact> contacts;

  PathChecks(
      Fjm2Url url, UdpTransport transport, NavigableMap<Integer, Integer> mtus, Evidence evidence) {
    this.url = url;
    this.evidence = evidence;
    this.mtus = mtus;
    via = transport.link().choice().name();
    port = url.group().getPort();
    contacts =
        evidence.contacts.values().stream()
            .filter(contact -> contact.isSteady() && !isElsewhere(contact.address.getAddress()))
            .toList();
  }

  List<Finding> judge(List<InetAddress> expected) {
    if (url.reach() == Fjm2Url.Reach.UNICAST) {
      checkSeeds();
      checkMembers();
    } else {
      checkOtherInterfaces();
      checkMulticast();
      checkUnicast();
    }
    checkMtu();
    checkKeys();
    checkSettings();
    checkCompany(expected);
    return findings;
  }

  private void checkOtherInterfaces() {
    for (String other :
        evidence.heardOn.values().stream().flatMap(Set::stream).distinct().toList()) {
      String hosts =
          names(
              evidence.heardOn.entrySet().stream()
                  .filter(heard -> heard.getValue().contains(other) && isElsewhere(heard.getKey()))
                  .map(heard -> heard.getKey()));
      if (!hosts.isEmpty()) {
        findings.add(
            new Finding(
                contacts.isEmpty() ? Finding.Level.PROBLEM : Finding.Level.NOTE,
                "interface",
                "Nodes at " + hosts + " are on interface " + other + ", not on " + via + ".",
                "To join them, add the option interface=" + other));
      }
    }
  }

  private void checkMulticast() {
    String remedy =
        "Let the group through the firewalls and switches, as docs/troubleshooting.md describes."
            + " Or do without multicast: use fjm2://unicast:"
            + port
            + "?peers=HOST on every node.";
    int before = findings.size();
    if (!evidence.heardItself && evidence.heardOn.isEmpty()) {
      findings.add(
          Finding.problem(
              "multicast",
              "Multicast is blocked on this host: it does not even hear its own.",
              remedy));
    }
    report(
        "multicast",
        hosts(contact -> !contact.multicastIn && !contact.multicastOut),
        "Multicast is blocked between this host and %s, though unicast passes.",
        remedy);
    report(
        "multicast",
        hosts(contact -> !contact.multicastIn && contact.multicastOut),
        "Multicast is blocked one way: from %s to this host.",
        remedy);
    report(
        "multicast",
        Stream.concat(
            hosts(contact -> contact.multicastIn && !contact.multicastOut),
            unanswering(evidence.sealedSenders.values().stream())),
        "Multicast is blocked one way: from this host to %s.",
        remedy);
    report(
        "multicast",
        unanswering(evidence.doctors().stream()),
        "Multicast and unicast are blocked between this host and %s: only its beacon arrives.",
        "Let UDP through both ways, to the group and to any port of the two hosts.");
    if (findings.size() == before && !contacts.isEmpty()) {
      findings.add(Finding.ok("multicast", "It passes both ways with " + company() + "."));
    }
  }

  private void checkUnicast() {
    String blocked = names(hosts(contact -> !contact.unicastIn || !contact.unicastOut));
    if (!blocked.isEmpty()) {
      findings.add(
          Finding.note(
              "unicast",
              "Unicast is blocked to or from " + blocked + ", so nodes fall back on the group.",
              "For full speed, let UDP through between any ports of the domain's hosts."));
    } else if (!contacts.isEmpty()) {
      findings.add(Finding.ok("unicast", "It passes both ways."));
    }
  }

  private void checkSeeds() {
    Finding.Level level = contacts.isEmpty() ? Finding.Level.PROBLEM : Finding.Level.NOTE;
    for (String name : evidence.unresolved) {
      findings.add(
          new Finding(
              level,
              "seeds",
              "The seed " + name + " has no address.",
              "Correct the option peers."));
    }
    String silent = addresses(calls(true).filter(seed -> !isAccountedFor(seed.getAddress())));
    if (!silent.isEmpty()) {
      findings.add(
          new Finding(
              level,
              "seeds",
              "No node answers at " + silent + ".",
              "Start a node or a doctor there, and let UDP through to that port."));
    }
  }

  private void checkMembers() {
    String silent =
        addresses(
            calls(false)
                .filter(called ->
                    // A node may have several addresses, but they share its port.
                    evidence.contacts.keySet().stream()
                        .noneMatch(heard ->
                            heard.equals(called)
                                || (heard.getPort() == called.getPort()
                                    && called.getPort() != port))));
    if (!silent.isEmpty()) {
      findings.add(
          Finding.problem(
              "unicast",
              "Other nodes hear " + silent + ", but this host gets no answer from there.",
              "Let UDP through to that port. A node that finds its URL's port taken picks any:"
                  + " give each node of a host a port of its own in its URL."));
    } else if (!contacts.isEmpty()) {
      findings.add(Finding.ok("unicast", "It passes both ways with " + company() + "."));
    }
  }

  private void checkMtu() {
    List<Contact> testable =
        contacts.stream()
            .filter(contact ->
                url.reach() == Fjm2Url.Reach.UNICAST
                    ? contact.unicastOut
                    : contact.multicastIn && contact.multicastOut)
            .toList();
    int datagramSize = mtus.lastKey();
    int mtu = mtus.lastEntry().getValue();
    int longest = testable.stream().mapToInt(contact -> contact.longestProbe).min().orElse(0);
    if (longest >= datagramSize) {
      findings.add(Finding.ok("MTU", "Packets of " + mtu + " bytes pass."));
    } else if (!testable.isEmpty()) {
      Integer passes = mtus.get(longest);
      report(
          "MTU",
          hosts(contact -> testable.contains(contact) && contact.longestProbe < datagramSize),
          "The path MTU is too small: packets of "
              + mtu
              + " bytes are lost on the way to or from %s.",
          passes != null
              ? "Add the option mtu=" + passes + " on every node: packets of that size pass."
              : "Mend the path, which does not even carry the smallest MTU, 576.");
    }
  }

  private void checkKeys() {
    evidence.mismatches.forEach((host, mismatch) ->
        findings.add(
            Finding.problem(
                "key", mismatch.describe(NetUtil.toAddressString(host)), mismatch.remedy())));
    if (evidence.mismatches.isEmpty() && !contacts.isEmpty()) {
      findings.add(
          Finding.ok(
              "key", url.get(Options.KEY_FILE).isEmpty() ? "None is used." : "All share it."));
    }
  }

  private void checkSettings() {
    Terms ours = Terms.of(url);
    List<Terms> heard =
        contacts.stream()
            .map(contact -> contact.terms)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    for (Terms theirs : heard) {
      report(
          "settings",
          hosts(contact -> theirs.equals(contact.terms) && !theirs.equals(ours)),
          "Nodes at %s have "
              + theirs.against(ours)
              + ", and this URL has "
              + ours.against(theirs)
              + ".",
          "Give every node of the domain the same.");
    }
    if (heard.equals(List.of(ours))) {
      findings.add(Finding.ok("settings", "All agree on durable and groups."));
    }
  }

  private void checkCompany(List<InetAddress> expected) {
    report(
        "peers",
        expected.stream().filter(host -> !isAccountedFor(host) && !isElsewhere(host)),
        "Nothing is heard from %s: multicast or UDP is blocked, or no node with this URL runs there.",
        "Run the doctor on both hosts at once, each with --peer and the other's name.");
    if (contacts.isEmpty() && findings.stream().noneMatch(Finding::isProblem)) {
      findings.add(
          Finding.note(
              "peers",
              "No other node was heard for long, so no path was checked.",
              "If some are running, run the doctor on one of their hosts too, at the same time"
                  + " (--seconds 30 leaves time for that) and with --peer and this host's name."));
    }
  }

  /** Takes a text with a place for the hosts, and reports a problem if there are any. */
  private void report(String subject, Stream<InetAddress> hosts, String text, String remedy) {
    String names = names(hosts);
    if (!names.isEmpty()) {
      findings.add(Finding.problem(subject, text.replace("%s", names), remedy));
    }
  }

  private Stream<InetAddress> hosts(Predicate<Contact> test) {
    return contacts.stream().filter(test).map(contact -> contact.address.getAddress());
  }

  private Stream<InetAddress> unanswering(Stream<Contact> heard) {
    return heard
        .filter(Contact::isSteady)
        .map(contact -> contact.address.getAddress())
        .filter(host -> !isAccountedFor(host) && !isElsewhere(host));
  }

  private Stream<InetSocketAddress> calls(boolean seeds) {
    return evidence.called.keySet().stream()
        .filter(address -> Boolean.valueOf(seeds).equals(evidence.called.get(address)));
  }

  /** Says whether another check speaks of this host. */
  private boolean isAccountedFor(InetAddress host) {
    return evidence.mismatches.containsKey(host)
        || evidence.contacts.keySet().stream().anyMatch(heard -> heard.getAddress().equals(host));
  }

  private boolean isElsewhere(InetAddress host) {
    Set<String> interfaces = evidence.heardOn.getOrDefault(host, Set.of());
    return !interfaces.isEmpty() && !interfaces.contains(via);
  }

  private String company() {
    return contacts.size()
        + (contacts.size() == 1 ? " node at " : " nodes at ")
        + names(hosts(contact -> true));
  }

  private static String names(Stream<InetAddress> hosts) {
    return list(hosts.map(NetUtil::toAddressString));
  }

  private static String addresses(Stream<InetSocketAddress> addresses) {
    return list(addresses.map(NetUtil::toSocketAddressString));
  }

  private static String list(Stream<String> names) {
    List<String> all = names.distinct().toList();
    return all.stream().limit(MAX_NAMES).collect(Collectors.joining(", "))
        + (all.size() > MAX_NAMES ? " and " + (all.size() - MAX_NAMES) + " more" : "");
  }
}
