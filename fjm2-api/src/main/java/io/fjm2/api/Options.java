package io.fjm2.api;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every URL option, defined once. */
public final class Options {
  /** How datagrams reach the kernel. */
  public enum Transport {
    AUTO,
    NIO,
    EPOLL
  }

  /** What a thread does while it has no work. */
  public enum Idle {
    PARK,
    SPIN
  }

  /** What happens when a consumer's backlog is full. */
  public enum SlowConsumer {
    BLOCK,
    DROP
  }

  private static final List<Option<?>> ALL = new ArrayList<>();

  public static final Option<String> INTERFACE =
      define(
          "interface",
          "a name, address or CIDR block",
          "",
          "The network interface to use; chosen automatically if empty.",
          text -> text);

  public static final Option<Integer> TTL =
      number("ttl", 0, 255, "1", "How many routers a multicast datagram may cross, plus one.");

  public static final Option<Integer> MTU =
      number(
          "mtu",
          576,
          9000,
          "1500",
          "The largest IP packet to send; the interface's MTU applies if it is smaller.");

  public static final Option<Transport> TRANSPORT =
      choice("transport", Transport.AUTO, "auto takes epoll where Netty's epoll artifact loads.");

  public static final Option<Idle> IDLE =
      choice(
          "idle",
          Idle.PARK,
          "spin keeps the network thread and waiting consumers awake: less delay, a core each.");
  public static final Option<Integer> RECEIVE_BUFFER =
      size("receiveBuffer", "4MiB", "The socket buffer to ask the kernel for.");

  public static final Option<List<String>> PEERS =
      define(
          "peers",
          "host names or addresses with commas between them, each with an optional port",
          "",
          "For fjm2://unicast: some nodes of the domain, from which the rest are learnt.",
          Options::words);
  public static final Option<String> GATEWAY =
      define(
          "gateway",
          "a host and port",
          "",
          "For fjm2://unicast: the fjm2d through which this node joins a site.",
          text -> text);
  public static final Option<Integer> GROUPS =
      number("groups", 1, 16, "1", "How many multicast groups the topics are spread over.");
  public static final Option<String> KEY_FILE =
      define(
          "keyFile",
          "a path",
          "",
          "A file with the key that seals all traffic; none if empty.",
          text -> text);
  public static final Option<Long> MAX_RATE =
      define(
          "maxRate",
          "a rate of at least 100kbit, such as 800kbit, 50mbit or 1gbit, or 0",
          "0",
          "A cap on what this node sends, repairs included; 0 for none.",
          Quantities::bitsPerSecond);

  public static final Option<Integer> FEC =
      number("fec", 0, 16, "0", "Parity packets to send ahead of loss, for every 32 data packets.");

  public static final Option<Integer> REPAIR_SHARE =
      number(
          "repairShare", 1, 100, "50", "The percentage of the allowed rate that repairs may take.");

  public static final Option<Duration> SEND_TIMEOUT =
      define(
          "sendTimeout",
          "a time such as 500ms, 30s or 2m",
          "30s",
          "How long a send waits for a slow consumer, or for the store, before it fails.",
          Quantities::duration);

  public static final Option<SlowConsumer> SLOW_CONSUMER =
      choice(
          "slowConsumer",
          SlowConsumer.BLOCK,
          "Whether this connection's full consumers hold publishers back or take loss events.");

  public static final Option<Integer> MAX_BACKLOG =
      size("maxBacklog", "8MiB", "What a consumer may have waiting before it counts as slow.");

  public static final Option<Integer> MAX_MESSAGE_SIZE =
      size("maxMessageSize", "64MiB", "The largest message or commit to send or to accept.");

  public static final Option<Boolean> ASYNC_SEND =
      flag("asyncSend", "Whether a PERSISTENT send returns without waiting for confirmation.");

  public static final Option<Boolean> DURABLE =
      flag("durable", "Whether the domain has a store. All its nodes must agree.");
  public static final Option<String> STORE_DIR =
      define(
          "storeDir",
          "a path",
          "",
          "Runs the domain's store in this JVM, on that folder. Implies durable=true.",
          text -> text);
  public static final Option<Long> STORE_QUOTA =
      define(
          "storeQuota",
          "a size such as 500MiB or 20GiB, or 0",
          "0",
          "How many bytes of messages the store may hold before it refuses sends; 0 for no limit.",
          Quantities::bytes);
  public static final Option<Boolean> CLOSE_IN_LISTENER =
      flag(
          "closeInListener",
          "Whether a MessageListener may stop or close its own connection or session.");

  public static final Option<String> CLIENT_ID =
      define(
          "clientId",
          "a name",
          "",
          "The JMS client id, which one connection in the domain may hold; none if empty.",
          text -> text);

  public static final Option<Integer> MAX_REDELIVERIES =
      number(
          "maxRedeliveries",
          0,
          Integer.MAX_VALUE,
          "6",
          "How often a consumer is given a message again before it is set aside.");

  public static final Option<Integer> MAX_UNACKNOWLEDGED =
      size(
          "maxUnacknowledged",
          "64MiB",
          "What a session keeps of unacknowledged messages, for recover and rollback.");

  public static final Option<List<String>> TRUSTED_PACKAGES =
      define(
          "trustedPackages",
          "package names with commas between them, such as com.acme.orders,org.acme, or *",
          "",
          "Packages, with their subpackages, whose classes a received ObjectMessage may hold.",
          Options::packageNames);

  public static final Option<Integer> MAX_OBJECT_DEPTH =
      number("maxObjectDepth", 1, 1000, "24", "How deeply a received ObjectMessage may nest.");

  private Options() {}

  /** Returns every option, in the order of the manual. */
  public static List<Option<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  private static <T> Option<T> define(
      String name, String expected, String defaultText, String help, Function<String, T> parser) {
    Option<T> option = new Option<>(name, expected, defaultText, help, parser);
    ALL.add(option);
    return option;
  }

  private static Option<Integer> number(
      String name, int min, int max, String defaultText, String help) {
    return define(
        name,
        "a number from " + min + " to " + max,
        defaultText,
        help,
        text -> (int) Quantities.within(Long.parseLong(text), min, max));
  }

  private static Option<Boolean> flag(String name, String help) {
    return define(
        name,
        "true or false",
        "false",
        help,
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new IllegalArgumentException("not a boolean");
            });
  }

  private static List<String> words(String text) {
    return Stream.of(text.split(",", -1))
        .map(String::strip)
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static List<String> packageNames(String text) {
    List<String> names =
        Stream.of(text.split(",", -1))
            .map(name -> name.strip().replaceFirst("\\.\\*{1,2}$", ""))
            .filter(name -> !name.isEmpty())
            .toList();
    if (!names.stream().allMatch(name -> name.matches("\\*|[\\p{javaJavaIdentifierPart}.]+"))) {
      throw new IllegalArgumentException("not a package name");
    }
    return names;
  }

  private static Option<Integer> size(String name, String defaultText, String help) {
    return define(
        name,
        "a size from 1KiB to 1GiB, such as 65536, 512KiB or 8MiB",
        defaultText,
        help,
        text -> (int) Quantities.within(Quantities.bytes(text), 1 << 10, 1 << 30));
  }

  private static <E extends Enum<E>> Option<E> choice(String name, E standard, String help) {
    Class<E> type = standard.getDeclaringClass();
    String words =
        Stream.of(type.getEnumConstants()).map(Enum::name).collect(Collectors.joining(", "));
    return define(
        name,
        "one of " + words.toLowerCase(Locale.ROOT),
        standard.name().toLowerCase(Locale.ROOT),
        help,
        text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)));
  }
}
