package io.fjm2.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A checked {@code fjm2://} URL: a domain, and options. Immutable. */
public final class Fjm2Url {
  /** How far a domain reaches. */
  public enum Reach {
    /** This JVM, with no socket. */
    VM,
    /** This host, by multicast on loopback. */
    LOCALHOST,
    /** The network, by multicast. */
    GROUP,
    /** The network, without multicast. */
    UNICAST
  }

  public static final String DEFAULT = "fjm2://localhost";
  public static final int DEFAULT_PORT = 17002;

  private static final String LOCALHOST_GROUP = "239.255.70.1";
  private static final int MAX_LENGTH = 8192;
  private static final String FORMS =
      "Use fjm2://localhost, fjm2://vm, a multicast group such as fjm2://239.255.70.2:17002,"
          + " or fjm2://unicast?peers=HOST.";
  private static final Pattern SHAPE =
      Pattern.compile("(?i)fjm2://(\\[[^\\]]*]|[^:/?]+)(?::([^/?]*))?/?(?:\\?(.*))?");
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern IP_LITERAL =
      Pattern.compile("(" + OCTET + "\\.){3}" + OCTET + "|\\[[\\p{XDigit}:.]+]");

  /** A name or address with an optional port, or an IPv6 address without brackets. */
  private static final Pattern PEER =
      Pattern.compile(
          "(?:\\[(?<bracketed>[\\p{XDigit}:.]+(?:%[\\w.-]+)?)]|(?<name>[\\w.-]+))(?::(?<port>[^:/]*))?"
              + "|(?<bare>(?:\\p{XDigit}*:){2}[\\p{XDigit}:.]*(?:%[\\w.-]+)?)");

  private final String text;
  private final Reach reach;
  private final InetSocketAddress group;
  private final Map<Option<?>, String> given;

  private Fjm2Url(String text, Reach reach, InetSocketAddress group, Map<Option<?>, String> given) {
    this.text = text;
    this.reach = reach;
    this.group = group;
    this.given = given;
  }

  /**
   * Reads a URL.
   *
   * @throws IllegalArgumentException with the cause and the remedy, if it is not valid
   */
  public static Fjm2Url parse(String url) {
    String text = url.strip();
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException("The URL is over " + MAX_LENGTH + " characters. " + FORMS);
    }
    Matcher parts = SHAPE.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not an FJM2 URL. " + FORMS);
    }
    String host = parts.group(1);
    Reach reach =
        switch (host.toLowerCase(Locale.ROOT)) {
          case "vm" -> Reach.VM;
          case "localhost" -> Reach.LOCALHOST;
          case "unicast" -> Reach.UNICAST;
          default -> Reach.GROUP;
        };
    int port = port(parts.group(2));
    InetSocketAddress group =
        reach == Reach.UNICAST
            ? new InetSocketAddress("0.0.0.0", port)
            : new InetSocketAddress(
                multicastAddress(reach == Reach.GROUP ? host : LOCALHOST_GROUP), port);
    return new Fjm2Url(text, reach, group, options(parts.group(3))).checked();
  }

  public Reach reach() {
    return reach;
  }

  /**
   * Returns the multicast group and port. For {@link Reach#VM} they only name the domain, and for
   * {@link Reach#UNICAST} the address is the wildcard.
   */
  public InetSocketAddress group() {
    return group;
  }

  /** Returns the seeds of a unicast domain, unresolved, each with its port or else the URL's. */
  public List<InetSocketAddress> peers() {
    return get(Options.PEERS).stream().map(word -> hostAndPort(word, group.getPort())).toList();
  }

  /**
   * Returns the group that is {@code steps} addresses after another, on the same port.
   *
   * @throws IllegalArgumentException if that is past the last multicast address
   */
  public static InetSocketAddress groupAfter(InetSocketAddress first, int steps) {
    byte[] bytes = first.getAddress().getAddress();
    for (int i = bytes.length - 1, carry = steps; i >= 0; i--, carry >>= Byte.SIZE) {
      carry += bytes[i] & 0xFF;
      bytes[i] = (byte) carry;
    }
    try {
      InetAddress address = InetAddress.getByAddress(bytes);
      if (address.isMulticastAddress()) {
        return new InetSocketAddress(address, first.getPort());
      }
    } catch (UnknownHostException e) {
      throw new IllegalStateException("The address has changed its length", e);
    }
    throw new IllegalArgumentException(
        "The groups run past the last multicast address: start lower, or lower the option groups.");
  }

  /** Returns the option's value in this URL, or its default. */
  public <T> T get(Option<T> option) {
    return option.parse(given.getOrDefault(option, option.defaultText()));
  }

  /** Says whether the domain has a store, which {@code storeDir} implies. */
  public boolean isDurable() {
    return get(Options.DURABLE) || !get(Options.STORE_DIR).isEmpty();
  }

  @Override
  public String toString() {
    return text;
  }

  /** Refuses options that do not go with the kind of URL, or with each other. */
  private Fjm2Url checked() {
    boolean hasPeers = !peers().isEmpty();
    boolean hasGateway = !get(Options.GATEWAY).isEmpty();
    if (reach != Reach.UNICAST && (hasPeers || hasGateway)) {
      throw new IllegalArgumentException(
          "Option "
              + (hasPeers ? Options.PEERS : Options.GATEWAY).name()
              + " is only for fjm2://unicast: use that, or drop the option.");
    }
    if (hasPeers && hasGateway) {
      throw new IllegalArgumentException(
          "A node joins either its peers or a gateway: keep one of the two options.");
    }
    if (reach == Reach.GROUP) {
      groupAfter(group, get(Options.GROUPS) - 1);
    }
    return this;
  }

  /**
   * Reads {@code HOST[:PORT]}, without resolving it.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static InetSocketAddress hostAndPort(String word, int defaultPort) {
    Matcher parts = PEER.matcher(word);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "Bad peer '"
              + word
              + "': expected a name or address with an optional port, such as node1, 10.0.0.7:17003"
              + " or [fd00::7]:17003, and commas between peers.");
    }
    String host =
        Stream.of("name", "bracketed", "bare")
            .map(parts::group)
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
    String port = parts.group("port");
    return InetSocketAddress.createUnresolved(host, port == null ? defaultPort : port(port));
  }

  private static InetAddress multicastAddress(String host) {
    if (host.startsWith("[") && host.contains("%")) {
      throw new IllegalArgumentException(
          "The group " + host + " has a zone: name the interface in the option interface instead.");
    }
    String refusal =
        "'" + host + "' is not a multicast group, and FJM2 has no broker to connect to. ";
    try {
      // Only literals reach the resolver, so a typing error never waits for DNS.
      InetAddress address = IP_LITERAL.matcher(host).matches() ? InetAddress.getByName(host) : null;
      if (address == null || !address.isMulticastAddress()) {
        throw new IllegalArgumentException(refusal + FORMS);
      }
      return address;
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(refusal + FORMS, e);
    }
  }

  private static int port(@Nullable String text) {
    try {
      return text == null ? DEFAULT_PORT : (int) Quantities.within(Long.parseLong(text), 1, 65_535);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Bad port '" + text + "': expected a number from 1 to 65535.", e);
    }
  }

  private static Map<Option<?>, String> options(@Nullable String query) {
    Map<Option<?>, String> given = new HashMap<>();
    for (String pair : (query == null ? "" : query).split("&", -1)) {
      if (pair.isBlank()) {
        continue;
      }
      String[] sides = pair.split("=", 2);
      Option<?> option = named(sides[0].strip());
      if (sides.length == 1) {
        throw new IllegalArgumentException(
            "Option " + option.name() + " has no value: expected = and " + option.expected() + ".");
      }
      String value = decode(option, sides[1]);
      option.parse(value);
      if (given.put(option, value) != null) {
        throw new IllegalArgumentException(
            "Option " + option.name() + " is given twice: keep one.");
      }
    }
    return given;
  }

  private static String decode(Option<?> option, String value) {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), UTF_8).strip();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Bad escape in option " + option.name() + ": write a percent sign as %25.", e);
    }
  }

  private static Option<?> named(String name) {
    Option<?> nearest =
        Collections.min(
            Options.all(), Comparator.comparingInt(option -> distance(name, option.name())));
    if (!nearest.name().equalsIgnoreCase(name)) {
      throw new IllegalArgumentException(
          "Unknown option '" + name + "'. The nearest valid name is " + nearest.name() + ".");
    }
    return nearest;
  }

  /** Levenshtein distance, without regard to case. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < b.length(); j++) {
        int replace = diagonal + (a.regionMatches(true, i, b, j, 1) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[b.length()];
  }
}
