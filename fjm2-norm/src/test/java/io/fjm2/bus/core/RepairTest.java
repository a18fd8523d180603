package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.Norm;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What repair costs, in packets. */
class RepairTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** Fills a segment but for the few bytes of an envelope. */
  private static final int ONE_PACKET = 1380;

  private static List<SimNode.Subscriber> subscribers(Simulator simulator, int count, double loss) {
    List<SimNode.Subscriber> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      SimNode node = new SimNode(simulator);
      node.link.loss = loss;
      node.link.bitsPerSecond = 1_000_000_000;
      all.add(node.startSubscribing("t", 8 << 20, false));
      all.get(i).keeping = false;
    }
    simulator.runFor(Duration.ofMillis(400));
    return all;
  }

  private static long total(List<SimNode.Subscriber> subscribers, Counter counter) {
    return subscribers.stream()
        .mapToLong(subscriber -> subscriber.node.counters.get(counter))
        .sum();
  }

  private static long repairs(SimNode publisher) {
    return publisher.counters.get(Counter.REPAIRS_SENT)
        + publisher.counters.get(Counter.PARITY_SENT);
  }

  /** The experiment of Stuer et al. (2003), against their model of an ideal protocol. */
  @ParameterizedTest
  @CsvSource({
    "1, 0.05, 1.11",
    "1, 0.1, 1.24",
    "1, 0.2, 1.57",
    "1, 0.3, 2.07",
    "10, 0.05, 10.98",
    "10, 0.1, 11.96",
    "10, 0.2, 14.20",
    "10, 0.3, 17.19"
  })
  void packetsPerMessageStayNearTheJrmModel(int packets, double loss, double model) {
    int messages = 10_000 / packets + 1000;
    Simulator simulator = new Simulator(packets);
    SimNode publisher = new SimNode(simulator);
    List<SimNode.Subscriber> one = subscribers(simulator, 1, loss);
    publisher.link.loss = loss;
    for (int i = 0; i < messages; i++) {
      publisher.send("t", packets * 1424 - 100);
      simulator.runFor(SECOND.dividedBy(30));
    }
    simulator.runUntil(() -> one.get(0).count == messages, SECOND);

    Counters sent = publisher.counters;
    double perMessage =
        (sent.get(Counter.DATA_SENT) + repairs(publisher) + total(one, Counter.NACKS_SENT))
            / (double) messages;
    System.out.printf(
        "JRM, %d packets, %.0f%% loss: %.2f (model %.2f); flushes %.2f, probes %.2f, ACKs %.2f%n",
        packets,
        100 * loss,
        perMessage,
        model,
        sent.get(Counter.FLUSHES_SENT) / (double) messages,
        sent.get(Counter.PROBES_SENT) / (double) messages,
        total(one, Counter.ACKS_SENT) / (double) messages);
    assertThat(perMessage).isBetween((double) packets, 1.05 * model);
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 1000})
  void receiversThatLoseTheSamePacketSendFewNacks(int receivers) {
    Simulator simulator = new Simulator(receivers);
    // Subscribers need not know each other, and a million greetings take long to simulate.
    simulator.dropper =
        (from, to, packet) ->
            packet.isCommand(Norm.CMD_APPLICATION)
                && from.address.getPort() > 1
                && to.address.getPort() > 1;
    SimNode publisher = new SimNode(simulator);
    List<SimNode.Subscriber> all = subscribers(simulator, receivers, 0);
    publisher.send("t", 10);
    simulator.runFor(Duration.ofMillis(100));

    List<Long> nacks = new ArrayList<>();
    Simulator.Dropper quiet = simulator.dropper;
    simulator.dropper =
        (from, to, packet) ->
            quiet.drops(from, to, packet)
                || (packet.type == Norm.DATA && (packet.subtype & Norm.FLAG_REPAIR) == 0);
    for (int round = 0; round < 21; round++) {
      long before = total(all, Counter.NACKS_SENT);
      publisher.send("t", 10);
      simulator.runFor(Duration.ofMillis(40));
      nacks.add(total(all, Counter.NACKS_SENT) - before);
    }

    Collections.sort(nacks);
    System.out.println(receivers + " receivers, NACKs for one loss: " + nacks);
    assertThat(all).allMatch(subscriber -> subscriber.count == 22);
    assertThat(nacks.get(nacks.size() / 2)).isBetween(1L, 5L);
  }

  @Test
  void parityCutsRepairsThreefoldAmongAHundredReceivers() {
    Simulator simulator = new Simulator(3);
    SimNode publisher = new SimNode(simulator);
    List<SimNode.Subscriber> all = subscribers(simulator, 100, 0.05);
    int messages = 3000;
    for (int i = 0; i < messages; i++) {
      publisher.send("t", ONE_PACKET);
    }
    simulator.runUntil(
        () -> all.stream().allMatch(subscriber -> subscriber.count == messages),
        Duration.ofSeconds(10));

    // The least that retransmission could do: repeat each packet until all 100 have it.
    double retransmissions = 0;
    for (int round = 1; round < 20; round++) {
      retransmissions += 1 - Math.pow(1 - Math.pow(0.05, round), all.size());
    }
    double perPacket = (double) repairs(publisher) / publisher.counters.get(Counter.DATA_SENT);
    System.out.printf(
        "100 receivers, 5%% loss: %.3f repairs a packet; ideal retransmission %.3f%n",
        perPacket, retransmissions);
    assertThat(perPacket).isBetween(0.05, retransmissions / 3);
  }

  @Test
  void aCrowdIsAskedForAcksOnceARoundTrip() {
    Simulator simulator = new Simulator(3);
    SimNode publisher = new SimNode(simulator);
    List<SimNode.Subscriber> all = subscribers(simulator, 70, 0);
    publisher.link.bitsPerSecond = 1_000_000_000;
    publisher.saturate("t", ONE_PACKET, Style.PLAIN);
    simulator.runUntil(() -> all.get(0).count >= 2000, SECOND);

    assertThat(total(all, Counter.ACKS_SENT)).isLessThan(publisher.counters.get(Counter.DATA_SENT));
  }

  @Test
  void paritySentAheadOfLossSavesMostNacks() {
    assertThat(nacksAtOnePercentLoss(4)).isLessThan(nacksAtOnePercentLoss(0) / 2);
  }

  private static long nacksAtOnePercentLoss(int parity) {
    Simulator simulator = new Simulator(3);
    SimNode publisher = new SimNode(simulator, 0, parity);
    SimNode.Subscriber subscriber = subscribers(simulator, 1, 0.01).get(0);
    subscriber.keeping = true;
    for (int i = 0; i < 10_000; i++) {
      publisher.send("t", ONE_PACKET);
    }
    simulator.runUntil(() -> subscriber.count == 10_000, SECOND);

    return subscriber.node.counters.get(Counter.NACKS_SENT);
  }

  @Test
  void receiverThatLosesHalfIsNamedAndKeptWithinTheRepairBudget() {
    long cap = 5_000_000;
    Simulator simulator = new Simulator(3);
    SimNode publisher = new SimNode(simulator, cap, 0);
    List<SimNode.Subscriber> all = subscribers(simulator, 50, 0);
    SimNode culprit = all.get(0).node;
    culprit.link.loss = 0.5;
    publisher.saturate("t", 1000, Style.PLAIN);

    SimNode.Subscriber bystander = all.get(1);
    for (int period = 0; period < 12; period++) {
      long bytesBefore = bystander.bytes;
      long repairsBefore = repairs(publisher);
      simulator.runFor(Duration.ofSeconds(5));
      assertThat((repairs(publisher) - repairsBefore) * 1500 * 8 / 5)
          .isLessThanOrEqualTo(cap * 51 / 100);
      assertThat((bystander.bytes - bytesBefore) * 8 / 5).isGreaterThan(cap / 4);
    }
    assertThat(publisher.warnings)
        .isNotEmpty()
        .allMatch(text -> text.contains(culprit.origin.name()) && text.contains("repair budget"));
    assertThat(total(all, Counter.LOSS_EVENTS)).isZero();
  }

  @Test
  void fiftyNodesAllPublishAndSubscribe() {
    Simulator simulator = new Simulator(3);
    List<SimNode.Subscriber> all = subscribers(simulator, 50, 0.02);
    for (SimNode.Subscriber subscriber : all) {
      subscriber.keeping = true;
      SimNode node = subscriber.node;
      simulator.repeat(
          MILLISECONDS.toNanos(2),
          () -> {
            node.trySend("t", 700, Style.PLAIN);
            return node.nextId() < 40;
          });
    }
    simulator.runFor(Duration.ofSeconds(3));

    for (SimNode.Subscriber subscriber : all) {
      Map<Origin, List<Long>> byOrigin =
          subscriber.messages.stream()
              .collect(
                  Collectors.groupingBy(
                      Envelope::origin, Collectors.mapping(Envelope::id, Collectors.toList())));
      assertThat(byOrigin.values())
          .hasSize(50)
          .allMatch(LongStream.range(0, 40).boxed().toList()::equals);
    }
  }
}
