package io.fjm2.race.sim;

import io.fjm2.api.Counter;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.Norm;
import io.fjm2.race.Case;
import io.fjm2.race.Client;
import io.fjm2.race.Contender;
import io.fjm2.race.Figure;
import io.fjm2.race.Setting;
import io.fjm2.sim.Payloads;
import io.fjm2.sim.SimHost;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Experiments in virtual time. A node's link limits only what it takes in. */
public final class SimContender implements Contender {
  private static final String TOPIC = "t";
  private static final int MESSAGES = 3000;
  private static final Duration LIMIT = Duration.ofMinutes(5);

  /** The packets a message of Stuer et al.'s ideal protocol, by the percentage lost. */
  private static final Map<String, Double> ONE_PACKET_MODEL =
      Map.of("5", 1.11, "10", 1.24, "20", 1.57, "30", 2.07);

  private static final Map<String, Double> TEN_PACKET_MODEL =
      Map.of("5", 10.98, "10", 11.96, "20", 14.20, "30", 17.19);

  private final Simulator simulator = new Simulator(1);
  private final List<SimNode> nodes = new ArrayList<>();
  private final List<byte[]> bodies = new ArrayList<>();
  private long deliveries;

  @Override
  public Client connect(Case race, Map<String, String> options) {
    throw new UnsupportedOperationException("The simulator has no sockets.");
  }

  @Override
  public Map<Figure, Double> experiment(Case race, Map<String, String> options) {
    for (int id = 0; id < MESSAGES; id++) {
      bodies.add(Payloads.of(id, race.number(Setting.SIZE)));
    }
    List<SimNode.Subscriber> subscribers =
        Stream.generate(() -> subscribe(node())).limit(race.number(Setting.SUBSCRIBERS)).toList();
    List<SimNode> publishers =
        Stream.generate(this::node).limit(race.number(Setting.PUBLISHERS)).toList();
    leaveOutSideTalk(Set.copyOf(publishers));
    simulator.runFor(Duration.ofMillis(500));
    simulator.runUntil(() -> subscribers.stream().allMatch(s -> s.inForceAtNs >= 0), LIMIT);
    nodes.forEach(node -> impair(node, race));
    return race.text(Setting.WORKLOAD).equals("stuer")
        ? packets(race, publishers.get(0))
        : rate(race, publishers);
  }

  /** A million greetings take too long to simulate. Subscribers still hear each other's NACKs. */
  private void leaveOutSideTalk(Set<SimHost> publishers) {
    simulator.dropper =
        (from, to, packet) ->
            publishers.contains(from)
                ? publishers.contains(to)
                : !publishers.contains(to) && packet.isCommand(Norm.CMD_APPLICATION);
  }

  private SimNode node() {
    SimNode node = new SimNode(simulator);
    nodes.add(node);
    return node;
  }

  private static void impair(SimNode node, Case race) {
    node.link.loss = Double.parseDouble(race.text(Setting.LOSS)) / 100;
    if (race.has(Setting.LINK)) {
      node.link.bitsPerSecond = race.linkBitsPerSecond();
    }
  }

  private SimNode.Subscriber subscribe(SimNode node) {
    SimNode.Subscriber subscriber = node.startSubscribing(TOPIC, 8 << 20, false);
    Map<Long, Integer> counts = new HashMap<>();
    subscriber.keeping = false;
    subscriber.onMessage =
        message -> check(message, counts.merge(message.origin().id(), 1, Integer::sum) - 1);
    return subscriber;
  }

  private void check(Envelope message, int due) {
    if (message.id() != due || !Arrays.equals(message.payload(), bodies.get(due))) {
      throw new IllegalStateException("message " + due + " was missing or damaged");
    }
    deliveries++;
  }

  private Map<Figure, Double> rate(Case race, List<SimNode> publishers) {
    int each = MESSAGES / publishers.size();
    int size = race.number(Setting.SIZE);
    for (SimNode publisher : publishers) {
      publisher.application =
          () -> {
            while (publisher.nextId() < each
                && publisher.trySend(TOPIC, size, Style.PLAIN) != null) {
              publisher.wake();
            }
          };
      publisher.wake();
    }
    long sent = (long) each * publishers.size();
    long due = sent * race.number(Setting.SUBSCRIBERS);
    double rate = sent * 1e9 / simulator.runUntil(() -> deliveries == due, LIMIT).toNanos();
    double repairs = total(Counter.REPAIRS_SENT, Counter.PARITY_SENT);
    return Map.of(
        Figure.RATE,
        rate,
        Figure.GOODPUT,
        rate * size * Byte.SIZE / 1e6,
        Figure.REPAIR_SHARE,
        100 * repairs / (repairs + total(Counter.DATA_SENT)));
  }

  private Map<Figure, Double> packets(Case race, SimNode publisher) {
    for (int i = 0; i < MESSAGES; i++) {
      publisher.send(TOPIC, race.number(Setting.SIZE));
      simulator.runFor(Duration.ofSeconds(1).dividedBy(30));
    }
    simulator.runUntil(() -> deliveries == MESSAGES, LIMIT);
    Map<Figure, Double> figures = new EnumMap<>(Figure.class);
    figures.put(
        Figure.PACKETS,
        total(Counter.DATA_SENT, Counter.REPAIRS_SENT, Counter.PARITY_SENT, Counter.NACKS_SENT)
            / MESSAGES);
    figures.put(Figure.FLUSHES, total(Counter.FLUSHES_SENT) / MESSAGES);
    figures.put(Figure.PROBES, total(Counter.PROBES_SENT) / MESSAGES);
    figures.put(Figure.ACKS, total(Counter.ACKS_SENT) / MESSAGES);
    Double model =
        Map.of(1L, ONE_PACKET_MODEL, 10L, TEN_PACKET_MODEL)
            .getOrDefault(Math.round(total(Counter.DATA_SENT) / MESSAGES), Map.of())
            .get(race.text(Setting.LOSS));
    if (model != null) {
      figures.put(Figure.MODEL_PACKETS, model);
    }
    return figures;
  }

  private double total(Counter... counters) {
    return nodes.stream()
        .flatMap(node -> Stream.of(counters).map(node.counters::get))
        .mapToDouble(Long::doubleValue)
        .sum();
  }
}
