package io.fjm2.race.report;

import io.fjm2.race.Figure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The suites, as the page presents them. The cases of each are in a resource of its name. */
public enum Suite {
  HEADLINE("Throughput", "One publisher to one subscriber, NON_PERSISTENT.", Figure.RATE),
  LARGE("Large messages", "One publisher to one subscriber.", Figure.RATE),
  WIRE(
      "Single frames",
      "The switch splits every offloaded burst into frames, as a wire would.",
      Figure.RATE),
  FAN("One to four, and four to one", "The rate is that at each subscriber.", Figure.RATE),
  PATHS(
      "Ways of calling JMS",
      "One publisher to one subscriber. The first row is a BytesMessage, a listener and DUPS_OK_ACKNOWLEDGE.",
      Figure.RATE),
  LATENCY(
      "Round trip",
      "One message at a time, answered from the thread that delivers it.",
      Figure.ROUND_TRIP_P50,
      Figure.ROUND_TRIP_P99),
  PACED(
      "Latency under load",
      "One way at 200,000 messages a second, from the time at which each was due to be sent.",
      Figure.ONE_WAY_P50,
      Figure.ONE_WAY_P99),
  IDLE("An idle node", "The worse of a publisher and a subscriber, after 100 messages."),
  START(
      "Connecting",
      "A new JVM connects, subscribes and sends to a host that answers. JVM start is left out."),
  LOSS(
      "Under loss",
      "Single frames, with a percentage of them dropped at the subscriber.",
      Figure.RATE),
  CONGESTION("At a bottleneck", "Behind 100 Mbit/s with a 20 ms queue."),
  JMS(
      "JMS features",
      "Selectors, idle topics, a slow consumer and confirmed sends. Nothing is written to disk."),
  STORE("The store", "PERSISTENT messages, with every system syncing to disk.", Figure.RATE),
  WAN(
      "Two sites",
      "The publisher and the subscriber are on two LANs, each with a gateway or a broker."),
  OTHERS(
      "Other ways to run",
      "One publisher to one subscriber. The first row is jakarta.jms by multicast."),
  TOOLS(
      "The command line and the store's recovery",
      "`pipe` is `pub` to `sub` on one host with 200 MB of lines, the publisher's JVM start included. `recovery` opens a store that was closed with 200 MB in a queue, from the page cache."),
  SCALE(
      "One to many, and many to one",
      "The experiment of RMM-JMS. Every link, the broker's too, carries 4 Mbit/s each way, so that the network is the limit and not the cores. The rate is that at each subscriber, in messages of 1,000 B. Several publishers together offer 110% of a link. With 30, every JVM has only its quick compiler.",
      Figure.RATE),
  SIMULATED(
      "Up to 1,000 nodes, simulated",
      "Simulated: FJM2's protocol code in virtual time, with no sockets and no cost for computing. Each node takes in what its `link` carries, and the rate is that of delivering 3,000 messages of 1,000 B to each subscriber. Publishers do not hear each other, nor subscribers each other's announcements, which flatters large groups."),
  STUER(
      "Packets for each message, simulated",
      "Simulated: the experiment of Stuer et al. (2003), at 30 messages a second of 1 and of 10 packets, with loss both ways. Data, repairs and NACKs stand beside their model of an ideal protocol; flushes, probes and ACKs come on top."),
  MENTH(
      "Menth's model",
      "Each subscriber has one consumer that takes everything, and further ones whose selectors match nothing and fit no index."),
  THESIS(
      "By size at 100 Mbit/s",
      "The experiments of the FJM2 thesis: one to one, one to two, and across two gateways."),
  MAL(
      "By size and kind of delivery",
      "The MAL/JORAM test bench: best effort, assured (PERSISTENT) and queued delivery, across hosts and, as `local`, in one process. A warm-up of 2 s leaves the queue's path cold: the store's own race has its warm rate.");

  final String title;
  final String introduction;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  final List<Figure> charted;

  Suite(String title, String introduction, Figure... charted) {
    this.title = title;
    this.introduction = introduction;
    this.charted = List.of(charted);
  }

  public static Suite named(String name) {
    return Stream.of(values())
        .filter(suite -> suite.key().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "Unknown suite '" + name + "': expected one of " + keys() + "."));
  }

  public static String keys() {
    return Stream.of(values()).map(Suite::key).collect(Collectors.joining(", "));
  }

  /** Returns how many runs are recorded by default. A simulation gives the same every time. */
  public int runs() {
    return this == SIMULATED || this == STUER ? 1 : 3;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
