package io.fjm2.race;

import java.util.Locale;

/** Everything that tells one case of a race from another. Each is an option of the command. */
public enum Setting {
  WORKLOAD(
      "throughput",
      "throughput|latency|paced|idle|start|tcp|tcp-alone|priority|slow-consumer|local|pipe|recovery|simulated|stuer",
      "What to measure."),
  SIZE("100", "[1-9]\\d{2,7}|[2-9]\\d|1[6-9]", "Bytes in a message's body, 16 or more."),
  PUBLISHERS("1", "[1-9]\\d{0,2}|1000", "Publishing hosts."),
  SUBSCRIBERS("1", "[1-9]\\d{0,2}|1000", "Subscribing hosts."),
  WAN("none", "none|direct|[1-9]\\d{0,2}ms", "Two sites: direct, or a round trip such as 50ms."),
  WIRE("false", "true|false", "Split offloaded bursts into frames on the way to every host."),
  LOSS("0", "\\d{1,2}(\\.\\d{1,2})?", "Percent of UDP packets dropped at each subscriber."),
  RATE("none", "none|[1-9]\\d*[kmg]bit", "A bottleneck before each subscriber, such as 100mbit."),
  LINK(
      "none",
      "none|[1-9]\\d{0,3}mbit",
      "The speed of every host's link, both ways, such as 10mbit."),
  REACH("multicast", "multicast|unicast", "How FJM2's nodes reach each other."),
  HEAP("1024", "[1-9]\\d{1,4}", "MiB of heap for each client."),
  DELIVERY("non-persistent", "non-persistent|persistent|async", "async is pipelined persistent."),
  TRANSACTION("0", "\\d{1,6}", "Messages in a commit; 0 for no transactions."),
  STORE(
      "none", "none|queue|durable", "Keep messages on disk, in a queue or durable subscriptions."),
  SHAPE("bytes", "bytes|text|map|properties", "The kind of JMS message."),
  API(
      "classic",
      "classic|context|javax|template|cached-template",
      "The templates are Spring's JmsTemplate."),
  CONSUMER("listener", "listener|receive", "How a JMS consumer takes messages."),
  ACKNOWLEDGE("dups-ok", "dups-ok|auto|client", "With client, each message is acknowledged."),
  SESSIONS(
      "1", "[1-9]|[1-5]\\d", "Sessions at each end, each with a thread and topics of its own."),
  TOPICS("1", "[1-9]\\d{0,4}", "Topics that a session sends to in turn, each with a consumer."),
  SELECTORS("0", "\\d{1,6}", "Further consumers at each subscriber, whose selectors never match."),
  INDEXABLE("true", "true|false", "Whether an index can serve those selectors."),
  IDLE_TOPICS("0", "\\d{1,6}", "Further consumers at each subscriber, on topics with no traffic."),
  PACE(
      "1000",
      "[1-9]\\d{0,7}",
      "Messages a second, in the paced, priority and slow-consumer workloads."),
  TIME_TO_LIVE("1000", "\\d{1,7}", "Milliseconds, in the slow-consumer workload.");

  private final String standard;
  private final String pattern;
  private final String help;

  Setting(String standard, String pattern, String help) {
    this.standard = standard;
    this.pattern = pattern;
    this.help = help;
  }

  /** Returns the name on the command line. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String standard() {
    return standard;
  }

  public String help() {
    boolean isChoice = pattern.matches("[a-z|-]+");
    return isChoice ? help + " One of " + pattern.replace("|", ", ") + "." : help;
  }

  String validate(String value) {
    String clean = value.strip().toLowerCase(Locale.ROOT);
    if (!clean.matches(pattern)) {
      throw new IllegalArgumentException(
          "Bad value '" + value + "' for --" + key() + ". " + help());
    }
    return clean;
  }
}
