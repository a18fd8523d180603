package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.Counter;
import io.fjm2.api.LossEvent;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.Norm;
import io.fjm2.sim.SimHost;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a subscriber gets when nodes come and go. */
class JoinAndLeaveTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  /** Drops a host's next datagrams, of any kind. */
  private static void dropNext(Simulator simulator, SimHost host, int count) {
    AtomicInteger seen = new AtomicInteger();
    simulator.tap = (from, packet) -> seen.addAndGet(from == host ? 1 : 0);
    simulator.dropper = (from, to, packet) -> from == host && seen.get() <= count;
  }

  @Test
  void firstMessageOfANewPublisherArrivesThoughItsFirstDatagramsAreLost() {
    Simulator.forSeeds(
        1000,
        simulator -> {
          SimNode.Subscriber subscriber = lossy(new SimNode(simulator)).subscribe("t");
          simulator.runFor(Duration.ofNanos(simulator.random.nextLong(1_000_000_000)));
          SimNode publisher = lossy(new SimNode(simulator));
          dropNext(simulator, publisher, 3);
          publisher.send("t", 10);
          dropNext(simulator, publisher, 3);

          simulator.runUntil(() -> subscriber.count > 0, SECOND);
          assertThat(subscriber.ids()).containsExactly(0L);
          assertThat(subscriber.losses).isEmpty();
        });
  }

  @Test
  void nextMessageOfARunningPublisherArrivesThoughItsNextDatagramsAreLost() {
    Simulator.forSeeds(
        1000,
        simulator -> {
          SimNode publisher = lossy(new SimNode(simulator));
          publisher.send("t", 10);
          simulator.runFor(Duration.ofNanos(simulator.random.nextLong(1_000_000_000)));
          SimNode.Subscriber subscriber = lossy(new SimNode(simulator)).subscribe("t");
          dropNext(simulator, publisher, 3);
          publisher.send("t", 10);

          simulator.runUntil(() -> subscriber.count > 0, SECOND);
          assertThat(subscriber.ids()).containsExactly(1L);
          assertThat(subscriber.losses).isEmpty();
        });
  }

  @Test
  void joiningInTheMiddleOfALargeMessageStartsAtAWholeOne() {
    Simulator.forSeeds(
        5,
        simulator -> {
          SimNode publisher = new SimNode(simulator, 0, 2);
          SimNode early = new SimNode(simulator);
          early.link.bitsPerSecond = 100_000_000;
          early.subscribe("t").keeping = false;
          publisher.saturate("t", 1 << 20, Style.PLAIN);
          simulator.runFor(Duration.ofMillis(simulator.random.nextInt(300, 400)));

          long sentBefore = publisher.nextId();
          SimNode.Subscriber late = lossy(new SimNode(simulator)).subscribe("t");
          long firstPromised = publisher.nextId();
          simulator.runUntil(() -> late.count > 0, SECOND);
          simulator.runUntil(() -> late.count >= 3, SECOND);

          long first = late.ids().get(0);
          assertThat(first).isBetween(sentBefore, firstPromised);
          assertThat(late.ids()).containsExactly(first, first + 1, first + 2);
          assertThat(late.messages).allMatch(message -> message.payload().length == 1 << 20);
          assertThat(late.losses).isEmpty();
        });
  }

  @Test
  void closeStaysToRepairTheOnlyMessage() {
    Simulator.forSeeds(
        50,
        simulator -> {
          SimNode.Subscriber subscriber = new SimNode(simulator).subscribe("t");
          SimNode publisher = new SimNode(simulator);
          Set<Integer> dropped = new HashSet<>();
          simulator.dropper =
              (from, to, packet) ->
                  (packet.type == Norm.DATA || packet.isCommand(Norm.CMD_FLUSH))
                      && dropped.add(packet.type);
          publisher.send("t", 10);
          publisher.close();

          assertThat(simulator.runUntil(publisher::isDead, SECOND))
              .isLessThan(Duration.ofMillis(30));
          simulator.runFor(Duration.ofSeconds(15));
          assertThat(dropped).hasSize(2);
          assertThat(subscriber.ids()).containsExactly(0L);
          assertThat(subscriber.losses).isEmpty();
        });
  }

  @Test
  void publisherThatVanishesIsReportedByName() {
    Simulator simulator = new Simulator(1);
    SimNode.Subscriber subscriber = new SimNode(simulator).subscribe("t");
    SimNode publisher = new SimNode(simulator);
    publisher.send("t", 10);
    publisher.kill();

    simulator.runFor(Duration.ofSeconds(30));
    assertThat(subscriber.losses)
        .containsExactly(
            new LossEvent(
                LossEvent.Cause.PUBLISHER_VANISHED,
                publisher.origin.name(),
                "t",
                OptionalLong.empty()));
  }

  @Test
  void publisherFoundLateReportsOnlyTopicsThatWereMissed() {
    Simulator simulator = new Simulator(1);
    SimNode publisher = new SimNode(simulator);
    SimNode node = new SimNode(simulator);
    node.partition = 1;
    publisher.send("t.before", 10);
    simulator.runFor(SECOND);
    SimNode.Subscriber subscriber = node.subscribe("t.*");
    publisher.send("t.missed", 10);

    node.partition = 0;
    simulator.runFor(SECOND);
    assertThat(subscriber.losses)
        .containsExactly(
            new LossEvent(
                LossEvent.Cause.CUT_OFF,
                publisher.origin.name(),
                "t.missed",
                OptionalLong.empty()));
  }

  @Test
  void missedTopicIsReportedEvenAfterThePublisherHasForgottenIt() {
    Simulator simulator = new Simulator(1);
    SimNode publisher = new SimNode(simulator);
    SimNode node = new SimNode(simulator);
    node.partition = 1;
    SimNode.Subscriber subscriber = node.subscribe("old");
    publisher.send("old", 0);
    simulator.runFor(SECOND);
    for (int i = 0; i < TopicTable.MAX_TOPICS; i++) {
      publisher.send("new." + i, 0);
    }

    node.partition = 0;
    simulator.runFor(SECOND);
    assertThat(subscriber.losses).extracting(LossEvent::topic).containsExactly("old");
  }

  @Test
  void gapWhileUnsubscribedIsNoLoss() {
    Simulator simulator = new Simulator(1);
    SimNode publisher = new SimNode(simulator);
    SimNode node = new SimNode(simulator);
    for (int round = 0; round < 100; round++) {
      SimNode.Subscriber subscriber = node.subscribe("t");
      long id = publisher.nextId();
      publisher.send("t", 10);
      simulator.runUntil(() -> subscriber.count > 0, SECOND);
      assertThat(subscriber.ids()).containsExactly(id);
      subscriber.close();
      publisher.send("t", 10);
    }
    assertThat(node.counters.get(Counter.LOSS_EVENTS)).isZero();
  }

  @Test
  void tenThousandInterestsReachANewPublisherBeforeItsFirstSend() {
    Simulator simulator = new Simulator(1);
    SimNode node = lossy(new SimNode(simulator));
    List<SimNode.Subscriber> subscribers =
        IntStream.range(0, 10_000)
            .mapToObj(i -> node.startSubscribing("topic." + i, 1 << 20, false))
            .toList();
    SimNode.Subscriber last = node.inForce(subscribers.get(subscribers.size() - 1));
    new SimNode(simulator).send(last.pattern, 10);

    simulator.runUntil(() -> last.count == 1, SECOND);
    assertThat(node.counters.get(Counter.LOSS_EVENTS)).isZero();
  }

  @Test
  void laterClaimantYieldsWhenAPartitionHeals() {
    Simulator simulator = new Simulator(1);
    List<SimNode> nodes = List.of(new SimNode(simulator), new SimNode(simulator));
    List<SimNode> yielded = new ArrayList<>();
    nodes.get(1).partition = 1;
    for (SimNode node : nodes) {
      simulator.runUntil(node.core::knowsInterests, SECOND);
      node.core.claim("id", () -> yielded.add(node));
      simulator.runFor(SECOND);
    }

    nodes.get(1).partition = 0;
    simulator.runFor(SECOND);
    assertThat(yielded).containsExactly(nodes.get(1));
    assertThatThrownBy(() -> nodes.get(1).core.claim("id", () -> {}))
        .hasMessageContaining(nodes.get(0).origin.name());
  }

  private static SimNode lossy(SimNode node) {
    node.link.loss = 0.05;
    node.link.jitterNs = 200_000;
    return node;
  }

  @ParameterizedTest(name = "by {0} ms")
  @ValueSource(longs = {3_600_000, -3_600_000})
  void settingThePublishersClockHidesNoLoss(long stepMs) {
    Simulator apart = new Simulator(1);
    SimNode.Subscriber subscriber = new SimNode(apart).subscribe("t");
    SimNode publisher = new SimNode(apart);
    publisher.partition = 1;
    publisher.send("t", 10);
    publisher.wallClockOffsetMs += stepMs;
    apart.runFor(Duration.ofSeconds(1));
    publisher.partition = 0;
    apart.runFor(Duration.ofSeconds(1));
    publisher.send("t", 10);
    apart.runUntil(() -> subscriber.count == 1, Duration.ofSeconds(1));
    assertThat(subscriber.losses)
        .extracting(LossEvent::publisher)
        .containsExactly(publisher.origin.name());
  }
}
