package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fjm2.api.LossEvent;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Terms;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.SimPort;
import io.fjm2.sim.SimWan;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The promises across gateways. */
class RelayTest {
  private static final Style PERSISTENT = new Style(4, true, 0, 0, 0);
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private Simulator simulator = new Simulator(1);
  private double loss;

  /** Links have 100 Mbit/s and a 50 ms round trip. */
  private SimWan wan(int sites) {
    return new SimWan(
            simulator,
            sites,
            Terms.DEFAULT,
            link -> {
              link.bitsPerSecond = 100_000_000;
              link.delayNs = MILLISECONDS.toNanos(25);
              link.loss = loss;
            })
        .awaitLinks();
  }

  private static long bytesOut(SimPort port) {
    return port.port.traffic(0).get(1).bytes();
  }

  private static List<Long> upTo(long count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private void pace(SimNode publisher, String topic, long intervalMs, BooleanSupplier going) {
    simulator.repeat(
        MILLISECONDS.toNanos(intervalMs),
        () -> {
          if (going.getAsBoolean()) {
            assertThat(publisher.trySend(topic, 100, Style.PLAIN)).isNotNull();
          }
          return going.getAsBoolean();
        });
  }

  private static SimNode ready(SimNode publisher) {
    publisher.simulator.runUntil(publisher::isReady, Duration.ofSeconds(3));
    return publisher;
  }

  @Test
  void topicCrossesOnceToEachSiteThatWantsItAndKeepsItsOrigin() {
    SimWan wan = wan(3);
    List<SimNode.Subscriber> subscribers =
        List.of(
            wan.node(1).subscribe("prices.usd"),
            wan.node(1).subscribe("prices.>"),
            wan.node(0).subscribe(">"));
    SimNode publisher = wan.node(0);
    for (int i = 0; i < 100; i++) {
      publisher.send("prices.usd", 1000);
    }
    publisher.send("local", 1000);
    simulator.runFor(Duration.ofSeconds(1));
    for (SimNode.Subscriber subscriber : subscribers) {
      assertThat(subscriber.ids()).isEqualTo(upTo(subscriber.pattern.equals(">") ? 101 : 100));
      assertThat(subscriber.messages)
          .allMatch(message -> message.origin().equals(publisher.origin));
      assertThat(subscriber.losses).isEmpty();
    }
    assertThat(bytesOut(wan.port(0, 1))).isEqualTo(100_000);
    assertThat(List.of(wan.port(0, 2), wan.port(1, 2), wan.port(1, 0)))
        .allMatch(port -> bytesOut(port) == 0);
  }

  @Test
  void subscriptionIsInForceAtEverySiteWhenItReturnsAndReportsNothingFalse() {
    loss = 0.1;
    Simulator.forSeeds(
        100,
        seeded -> {
          simulator = seeded;
          SimWan wan = wan(2);
          SimNode.Subscriber first = wan.node(1).subscribe("t");
          SimNode publisher = ready(wan.node(0));
          pace(publisher, "t", 3, () -> publisher.nextId() < 1000);
          simulator.runFor(Duration.ofMillis(1500));
          SimNode.Subscriber second = wan.node(1).subscribe("t");
          SimNode.Subscriber other = wan.node(1).subscribe("u");
          long next = publisher.nextId();
          ready(wan.node(0)).send("u", 10);
          simulator.runFor(Duration.ofSeconds(5));
          assertThat(first.ids()).isEqualTo(upTo(1000));
          assertThat(second.ids()).containsSequence(LongStream.range(next, 1000).boxed().toList());
          assertThat(other.ids()).containsExactly(0L);
          assertThat(List.of(first, second, other))
              .allMatch(subscriber -> subscriber.losses.isEmpty());
        });
  }

  @Test
  void confirmationWaitsForTheFarSubscriberButNotForOneThatIsEvicted() {
    SimWan wan = wan(2);
    SimNode.Subscriber far = wan.node(1).subscribe("t");
    SimNode publisher = wan.node(0);
    CompletableFuture<Void> first = publisher.send("t", 10, PERSISTENT);
    assertThat(simulator.runUntil(first::isDone, MINUTE).toMillis()).isBetween(50L, 55L);
    assertThat(far.messages).hasSize(1);

    far.node.pause(Duration.ofSeconds(3));
    CompletableFuture<Void> second = publisher.send("t", 10, PERSISTENT);
    assertThat(publisher.send("local", 10, PERSISTENT)).isDone();
    assertThat(simulator.runUntil(second::isDone, MINUTE).toMillis()).isBetween(3000L, 3200L);

    far.node.kill();
    CompletableFuture<Void> third = publisher.send("t", 10, PERSISTENT);
    assertThat(simulator.runUntil(third::isDone, MINUTE).toMillis()).isBetween(9000L, 11_000L);
  }

  @Test
  void stalledFarConsumerHoldsOnlyItsTopicAndIsNamed() {
    SimWan wan = wan(2);
    SimNode far = wan.node(1);
    SimNode.Subscriber slow = far.subscribe("slow");
    SimNode.Subscriber quick = far.subscribe("quick");
    slow.stalled = true;
    SimNode publisher = wan.node(0);
    publisher.saturate("slow", 10_000, Style.PLAIN);
    simulator.runFor(Duration.ofSeconds(5));
    long sent = publisher.nextId();
    assertThat(sent * 10_000).isBetween(8_000_000L, 20_000_000L);
    assertThat(publisher.obstacle()).contains("consumer of slow").contains(far.origin.name());

    publisher.application = () -> {};
    publisher.send("quick", 10);
    assertThat(simulator.runUntil(() -> quick.count == 1, MINUTE).toMillis()).isLessThan(30);
    slow.stalled = false;
    publisher.send("slow", 10);
    simulator.runUntil(() -> slow.count == sent + 1, MINUTE);
    assertThat(slow.losses).isEmpty();
  }

  /** The promised 85 and 70 Mbit/s, plus what sealing would take. */
  @ParameterizedTest
  @CsvSource({"0, 88", "0.01, 72"})
  void fillsTheLinkAndLetsUrgentMessagesPass(double lossShare, int leastMbit) {
    loss = lossShare;
    SimWan wan = wan(2);
    SimNode far = wan.node(1);
    SimNode.Subscriber bulk = far.subscribe("bulk");
    SimNode.Subscriber urgent = far.subscribe("urgent");
    bulk.keeping = false;
    wan.node(0).saturate("bulk", 1000, Style.PLAIN);
    simulator.runFor(Duration.ofSeconds(5));
    long before = bulk.bytes;
    simulator.runFor(Duration.ofSeconds(5));
    assertThat((bulk.bytes - before) * 8 / 5_000_000).isGreaterThanOrEqualTo(leastMbit);

    wan.node(0).send("urgent", 100, new Style(9, false, 0, 0, 0));
    assertThat(simulator.runUntil(() -> urgent.count == 1, MINUTE).toMillis()).isLessThan(60);
    assertThat(bulk.losses).isEmpty();
  }

  @Test
  void largeMessagesAndCommitsOfSeveralPublishersPassInBoundedMemory() {
    SimWan wan = wan(2);
    SimNode.Subscriber far = wan.node(1).subscribe("t.*");
    wan.node(0).subscribe("t.*").keeping = false;
    List<SimNode> publishers = Stream.generate(() -> ready(wan.node(0))).limit(12).toList();
    for (SimNode publisher : publishers) {
      boolean commits = publisher.address.getPort() % 2 == 0;
      assertThat(
              commits
                  ? publisher.tryCommit(List.of("t.a", "t.b"), 2_000_000)
                  : publisher.trySend("t.a", 4_000_000, Style.PLAIN))
          .isNotNull();
    }
    AtomicLong most = new AtomicLong();
    simulator.runUntil(
        () -> {
          most.accumulateAndGet(wan.port(0, 1).port.core.lane(1).heldBytes(), Math::max);
          return far.count == 18;
        },
        MINUTE);
    assertThat(far.bytes).isEqualTo(48_000_000);
    assertThat(far.losses).isEmpty();
    assertThat(most.get()).isLessThan(SimWan.MEMORY_BYTES);
  }

  @Test
  void messageLargerThanTheGatewaysShareCrossesSlowLink() {
    SimWan wan =
        new SimWan(simulator, 2, Terms.DEFAULT, link -> link.bitsPerSecond = 1_000_000)
            .awaitLinks();
    SimNode.Subscriber far = wan.node(1).subscribe("t");
    List<SimNode> publishers = Stream.generate(() -> ready(wan.node(0))).limit(4).toList();
    publishers.forEach(
        publisher -> assertThat(publisher.trySend("t", 4_000_000, Style.PLAIN)).isNotNull());
    simulator.runUntil(() -> far.count == 4 || !far.losses.isEmpty(), Duration.ofMinutes(5));
    assertThat(far.losses).isEmpty();
  }

  @Test
  void shortOutageLosesNothingAndLocalTopicsKeepTheirRate() {
    SimWan wan = wan(2);
    SimNode.Subscriber far = wan.node(1).subscribe("far");
    SimNode.Subscriber near = wan.node(0).subscribe("near");
    far.keeping = false;
    near.keeping = false;
    SimNode publisher = ready(wan.node(0));
    pace(publisher, "near", 1, () -> true);
    SimNode flooder = wan.node(0);
    flooder.saturate("far", 1000, Style.PLAIN);
    simulator.runFor(Duration.ofSeconds(2));
    wan.cut(0, Duration.ofSeconds(5));
    for (int i = 0; i < 80; i++) {
      simulator.runFor(Duration.ofMillis(100));
      assertThat(publisher.nextId() - near.count).isLessThan(5);
    }
    flooder.application = () -> {};
    simulator.runUntil(() -> far.count == flooder.nextId(), Duration.ofSeconds(5));
    assertThat(far.losses).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"outage", "near gateway", "far gateway"})
  void longerTroubleIsCountedExactlyAndNamesThePublisher(String trouble) {
    SimWan wan = wan(3);
    SimNode.Subscriber far = wan.node(1).subscribe("t");
    SimNode.Subscriber third = wan.node(2).subscribe("t");
    SimNode publisher = ready(wan.node(0));
    pace(publisher, "t", 10, () -> publisher.nextId() < 1500);
    simulator.runFor(Duration.ofSeconds(1));
    int site = trouble.startsWith("near") ? 0 : 1;
    if (trouble.equals("outage")) {
      wan.cut(site, Duration.ofSeconds(20));
    } else {
      wan.kill(site);
      simulator.after(SECONDS.toNanos(20), () -> wan.start(site));
    }
    simulator.runFor(Duration.ofSeconds(25));
    publisher.send("t", 10);
    simulator.runFor(Duration.ofSeconds(1));
    assertThat(far.ids()).isSorted().doesNotHaveDuplicates().endsWith(1500L);
    assertThat(far.losses)
        .filteredOn(event -> event.count().isPresent())
        .containsExactly(
            new LossEvent(
                LossEvent.Cause.CUT_OFF,
                publisher.origin.name(),
                "t",
                OptionalLong.of(1501 - far.count)));
    assertThat(third.count == 1501).isEqualTo(site == 1);
  }

  @Test
  void linkThatComesLateReportsOnlyWhatWasSentSinceTheSubscription() {
    SimWan wan = wan(2);
    wan.kill(0);
    wan.kill(1);
    SimNode publisher = wan.node(0);
    publisher.send("before", 10);
    simulator.runFor(Duration.ofSeconds(1));
    SimNode far = wan.node(1);
    SimNode.Subscriber before = far.subscribe("before");
    SimNode.Subscriber after = far.subscribe("after");
    simulator.runFor(Duration.ofMillis(10));
    publisher.send("after", 10);
    wan.start(0);
    wan.start(1);
    simulator.runFor(Duration.ofSeconds(2));
    assertThat(before.losses).isEmpty();
    assertThat(after.losses).extracting(LossEvent::publisher).containsOnly(publisher.origin.name());
  }

  @Test
  void publisherThatVanishesIsReportedAtOtherSites() {
    SimWan wan = wan(2);
    SimNode.Subscriber far = wan.node(1).subscribe("t");
    SimNode leaving = wan.node(0);
    SimNode dying = wan.node(0);
    leaving.send("t", 10);
    dying.send("t", 10);
    leaving.close();
    simulator.runFor(Duration.ofSeconds(1));
    dying.kill();
    simulator.runFor(Duration.ofSeconds(12));
    assertThat(far.losses)
        .containsExactly(
            new LossEvent(
                LossEvent.Cause.PUBLISHER_VANISHED,
                dying.origin.name(),
                "t",
                OptionalLong.empty()));
  }

  @Test
  void nameIsUniqueAcrossSitesUnlessItIsOfOneSite() {
    SimWan wan = wan(2);
    List<SimNode> nodes = List.of(ready(wan.node(0)), ready(wan.node(1)));
    Claims.Held held = nodes.get(0).core.claim("x", () -> {});
    nodes.get(0).core.claim(Claims.OF_ONE_SITE + "x", () -> {});
    simulator.runUntil(() -> nodes.get(0).core.isSettled(held.version() + 1), MINUTE);
    assertThatThrownBy(() -> nodes.get(1).core.claim("x", () -> {}))
        .hasMessageContaining(nodes.get(0).origin.name());

    List<Integer> yielded = new ArrayList<>();
    nodes.get(1).core.claim(Claims.OF_ONE_SITE + "x", () -> yielded.add(-1));
    wan.cut(0, Duration.ofSeconds(15));
    nodes.get(1).core.claim("y", () -> yielded.add(1));
    simulator.runFor(Duration.ofSeconds(1));
    nodes.get(0).core.claim("y", () -> yielded.add(0));
    simulator.runFor(Duration.ofSeconds(20));
    assertThat(yielded).containsExactly(0);
  }

  @Test
  void manySubscriptionsAreKnownToNewLinkAndNewPublisherInTime() {
    SimWan wan = wan(2);
    SimNode far = wan.node(1);
    List<SimNode.Subscriber> all =
        IntStream.range(0, 5000)
            .mapToObj(i -> far.startSubscribing("prices.of.stock." + i, 1 << 20, false))
            .toList();
    SimNode.Subscriber last = far.inForce(all.get(all.size() - 1));
    wan.kill(0);
    wan.start(0);
    assertThat(simulator.runUntil(wan.port(0, 1).port::isLinked, MINUTE).toMillis())
        .isLessThan(1500);
    SimNode publisher = wan.node(0);
    publisher.link.loss = 0.3;
    publisher.link.delayNs = MILLISECONDS.toNanos(20);
    publisher.send(last.pattern, 10);
    simulator.runUntil(() -> last.count == 1, Duration.ofSeconds(2));
  }

  @Test
  void pauseHoldsWhatWouldCrossAndLosesNothing() {
    SimWan wan = wan(2);
    SimNode.Subscriber far = wan.node(1).subscribe("t");
    SimNode publisher = ready(wan.node(0));
    wan.relay(1).setPaused(true);
    simulator.runFor(Duration.ofSeconds(20));
    assertThat(publisher.trySend("t", 10, Style.PLAIN)).isNull();
    assertThat(publisher.obstacle()).contains("paused");
    wan.relay(1).setPaused(false);
    publisher.send("t", 10);
    simulator.runUntil(() -> far.count == 1, MINUTE);
    assertThat(far.losses).isEmpty();
  }
}
