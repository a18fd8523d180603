package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Role;
import io.fjm2.race.Sample;
import io.fjm2.race.Setting;
import io.fjm2.race.Topic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Who takes part in a trial, and which figures their samples give. */
enum Workload {
  THROUGHPUT(Role.SUBSCRIBER, Role.PUBLISHER),
  LATENCY(Role.ECHO, Role.PING),
  PACED(Role.TIMED_SUBSCRIBER, Role.TIMED_PUBLISHER),
  IDLE(Role.SUBSCRIBER, Role.BRIEF_PUBLISHER),
  START(Role.ECHO, Role.NEWCOMER),
  /** What the raw contender runs in place of {@link #THROUGHPUT}. */
  DATAGRAMS(Role.DATAGRAM_SINK, Role.DATAGRAM_SOURCE),
  LOCAL(Role.BOTH_ENDS),
  PIPE(Role.EXPERIMENTER),
  RECOVERY(Role.EXPERIMENTER),
  SIMULATED(Role.EXPERIMENTER),
  STUER(Role.EXPERIMENTER),
  TCP(Role.TCP_SINK, Role.PUBLISHER, Role.TCP_SOURCE),
  TCP_ALONE(Role.TCP_SINK, Role.TCP_SOURCE),
  PRIORITY(Role.PRIORITY_SUBSCRIBER, Role.PRIORITY_PUBLISHER),
  SLOW_CONSUMER(Role.SUBSCRIBER, Role.PACED_PUBLISHER, Role.SLOW_SUBSCRIBER);

  private static final double MIB = 1 << 20;

  private final Role subscriber;
  private final Role publisher;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<Role> bystanders;

  /** For a workload that one process runs. */
  Workload(Role only) {
    this(only, only);
  }

  Workload(Role subscriber, Role publisher, Role... bystanders) {
    this.subscriber = subscriber;
    this.publisher = publisher;
    this.bystanders = List.of(bystanders);
  }

  static Workload of(Case race) {
    return race.choice(Setting.WORKLOAD, Workload.class);
  }

  boolean needsJms() {
    return this == PRIORITY || this == SLOW_CONSUMER || this == START || this == LOCAL;
  }

  /** Tells whether messages must arrive while it is measured. */
  boolean flows() {
    return this != TCP_ALONE
        && this != IDLE
        && this != START
        && this != DATAGRAMS
        && !isExperiment();
  }

  boolean isExperiment() {
    return subscriber == Role.EXPERIMENTER;
  }

  boolean isSimulated() {
    return this == SIMULATED || this == STUER;
  }

  /** Lists the clients in the order in which they start, subscribers first. */
  List<Role> roles(Case race) {
    if (subscriber == publisher) {
      return List.of(subscriber);
    }
    List<Role> roles = new ArrayList<>();
    roles.addAll(Collections.nCopies(race.number(Setting.SUBSCRIBERS), subscriber));
    roles.addAll(bystanders);
    roles.addAll(Collections.nCopies(race.number(Setting.PUBLISHERS), publisher));
    return List.copyOf(roles);
  }

  /** Leaves out any figure that nothing arrived to give. */
  Map<Figure, Double> figures(Case race, Snapshot start, Snapshot end) {
    Map<Figure, Double> figures = new EnumMap<>(Figure.class);
    double rate = end.perSecondSince(start, Sample.received(Topic.DATA));
    double bytesPerSecond = rate * race.number(Setting.SIZE);
    double offered = (double) race.number(Setting.PACE) * race.number(Setting.PUBLISHERS);
    switch (this) {
      case THROUGHPUT, LOCAL -> figures.put(Figure.RATE, rate);
      case PIPE, RECOVERY, SIMULATED, STUER -> {
        for (Figure figure : Figure.values()) {
          end.samples()
              .get(0)
              .text(figure.name())
              .ifPresent(value -> figures.put(figure, Double.valueOf(value)));
        }
        return figures;
      }
      case LATENCY -> {
        figures.put(Figure.ROUND_TRIP_P50, latencyNs(end, Topic.REPLY, 50) / 1e3);
        figures.put(Figure.ROUND_TRIP_P99, latencyNs(end, Topic.REPLY, 99) / 1e3);
      }
      case DATAGRAMS -> {
        bytesPerSecond = end.perSecondSince(start, Sample.DATAGRAM_BYTES);
        figures.put(Figure.RATE, bytesPerSecond / race.number(Setting.SIZE));
      }
      case PACED -> {
        figures.put(Figure.ONE_WAY_P50, latencyNs(end, Topic.DATA, 50) / 1e3);
        figures.put(Figure.ONE_WAY_P99, latencyNs(end, Topic.DATA, 99) / 1e3);
        figures.put(Figure.PACE_KEPT, 100 * rate / offered);
      }
      case IDLE -> putIdleFigures(figures, start, end);
      case START -> {
        long startNs = end.sum(Sample.CONNECTING_AT_NS);
        figures.put(
            Figure.FIRST_DELIVERY, (end.sum(Sample.firstArrivalAtNs(Topic.DATA)) - startNs) / 1e6);
        figures.put(
            Figure.FIRST_REPLY, (end.sum(Sample.firstArrivalAtNs(Topic.REPLY)) - startNs) / 1e6);
        figures.put(Figure.LATER_CONNECTION, end.sum(Sample.LATER_CONNECTION_NS) / 1e6);
      }
      case TCP -> {
        double tcp = end.perSecondSince(start, Sample.TCP_BYTES);
        figures.put(Figure.TCP_SHARE, 100 * tcp / (tcp + bytesPerSecond));
      }
      case TCP_ALONE -> bytesPerSecond = end.perSecondSince(start, Sample.TCP_BYTES);
      case PRIORITY -> {
        double urgentNs = latencyNs(end, Topic.URGENT, 99);
        double bulkNs = latencyNs(end, Topic.DATA, 99);
        figures.put(Figure.URGENT_P99, urgentNs / 1e6);
        figures.put(Figure.BULK_P99, bulkNs / 1e6);
        figures.put(Figure.URGENT_TO_BULK, 100 * urgentNs / bulkNs);
      }
      case SLOW_CONSUMER -> {
        long heap = end.sum(Sample.HEAP_BYTES);
        figures.put(Figure.PACE_KEPT, 100 * rate / offered);
        figures.put(Figure.HEAP, heap / MIB);
        figures.put(Figure.HEAP_GROWTH, (heap - start.sum(Sample.HEAP_BYTES)) / MIB);
      }
    }
    if (race.has(Setting.RATE) && this != LATENCY) {
      figures.put(Figure.GOODPUT, bytesPerSecond * Byte.SIZE / 1e6);
    }
    if ((race.has(Setting.RATE) || race.has(Setting.LOSS)) && !race.has(Setting.WAN)) {
      double repairs = end.perSecondSince(start, Sample.REPAIR_PACKETS);
      double data = end.perSecondSince(start, Sample.DATA_PACKETS);
      figures.put(Figure.REPAIR_SHARE, 100 * repairs / (data + repairs));
    }
    if (race.has(Setting.PUBLISHERS) && !race.has(Setting.LINK)) {
      figures.put(Figure.SMALLEST_SHARE, 100 * slowestPublisher(race, start, end) / rate);
    }
    figures.values().removeIf(value -> !Double.isFinite(value));
    return figures;
  }

  /** Each is that of the worst process. */
  private static void putIdleFigures(Map<Figure, Double> figures, Snapshot start, Snapshot end) {
    figures.put(Figure.IDLE_CPU, end.ratesSince(start, Sample.CPU_MS).max().orElseThrow() / 10);
    figures.put(
        Figure.IDLE_PACKETS, end.ratesSince(start, Sample.HOST_PACKETS).max().orElseThrow());
    figures.put(Figure.IDLE_OFF_HEAP, end.max(Sample.OFF_HEAP_BYTES) / MIB);
    figures.put(
        Figure.IDLE_MEMORY,
        end.samples().stream()
            .mapToDouble(
                s -> (s.number(Sample.OFF_HEAP_BYTES) + s.number(Sample.ADDED_HEAP_BYTES)) / MIB)
            .max()
            .orElseThrow());
  }

  private static double latencyNs(Snapshot end, Topic topic, int percentile) {
    String key = Sample.latency(topic, percentile);
    return end.has(key) ? (double) end.max(key) : Double.NaN;
  }

  private static double slowestPublisher(Case race, Snapshot start, Snapshot end) {
    return IntStream.range(0, race.streams())
        .mapToDouble(number -> end.perSecondSince(start, Sample.receivedFrom(Topic.DATA, number)))
        .min()
        .orElseThrow();
  }
}
