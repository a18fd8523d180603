package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.api.LossEvent;
import io.fjm2.bus.message.Style;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What slow, paused and dead subscribers do to a publisher. */
class BackPressureTest {
  private static final Style PERSISTENT = new Style(4, true, 0, 0, 0);

  private final Simulator simulator = new Simulator(7);
  private final SimNode publisher = new SimNode(simulator);
  private final SimNode troubled = gigabit();
  private final SimNode healthy = gigabit();

  private SimNode gigabit() {
    SimNode node = new SimNode(simulator);
    node.link.bitsPerSecond = 1_000_000_000;
    return node;
  }

  /** Sends on both topics by turns, as two threads would. */
  private SimNode.Subscriber saturateBothTopics() {
    SimNode.Subscriber other = healthy.subscribe("other");
    other.keeping = false;
    publisher.application =
        () -> {
          boolean sent;
          do {
            sent = publisher.trySend("other", 10_000, Style.PLAIN) != null;
            sent |= publisher.trySend("own", 10_000, Style.PLAIN) != null;
          } while (sent);
        };
    publisher.wake();
    return other;
  }

  private long bytesInASecond(SimNode.Subscriber subscriber) {
    long before = subscriber.bytes;
    simulator.runFor(Duration.ofSeconds(1));
    return subscriber.bytes - before;
  }

  @Test
  void stalledConsumerHoldsItsOwnTopicOnlyAndIsNamed() {
    SimNode.Subscriber stalled = troubled.subscribe("own");
    stalled.stalled = true;
    SimNode.Subscriber other = saturateBothTopics();
    simulator.runFor(Duration.ofMillis(500));

    assertThat(bytesInASecond(other)).isGreaterThan(100_000_000);
    assertThat(publisher.trySend("own", 1, Style.PLAIN)).isNull();
    assertThat(publisher.obstacle()).contains("consumer of own", troubled.origin.name());

    publisher.application = () -> {};
    stalled.stalled = false;
    simulator.runFor(Duration.ofSeconds(1));
    assertThat(stalled.bytes).isBetween(8L << 20, 12L << 20);
    assertThat(stalled.count + other.count).isEqualTo(publisher.nextId());
  }

  @Test
  void stalledConsumerStillConfirms() {
    troubled.subscribe("own").stalled = true;
    CompletableFuture<Void> confirmation = publisher.send("own", 100, PERSISTENT);

    assertThat(confirmation).isNotDone();
    assertThat(simulator.runUntil(confirmation::isDone, Duration.ofSeconds(1)))
        .isLessThan(Duration.ofMillis(1));
  }

  @Test
  void pausedNodeLosesNothingAndDoesNotHoldOtherTopics() {
    SimNode.Subscriber own = troubled.subscribe("own");
    own.keeping = false;
    SimNode.Subscriber other = saturateBothTopics();
    simulator.runFor(Duration.ofMillis(300));
    troubled.pause(Duration.ofSeconds(3));
    simulator.runFor(Duration.ofSeconds(1));

    assertThat(bytesInASecond(other)).isGreaterThan(100_000_000);
    assertThat(publisher.trySend("own", 1, Style.PLAIN)).isNull();

    publisher.application = () -> {};
    simulator.runUntil(() -> own.count + other.count == publisher.nextId(), Duration.ofSeconds(5));
    assertThat(own.losses).isEmpty();
  }

  @Test
  void whatOnlyAPausedNodeWantsWaitsOffTheWireForItsReturn() {
    SimNode.Subscriber subscriber = troubled.subscribe("t");

    publisher.send("t", 1000);
    troubled.pause(Duration.ofSeconds(3));
    for (int i = 1; i < 10_000; i++) {
      publisher.send("t", 1000);
    }
    assertThat(troubled.isRunning()).isFalse();
    assertThat(publisher.counters.get(Counter.DATA_SENT)).isLessThan(100);

    simulator.runUntil(() -> subscriber.count == 10_000, Duration.ofSeconds(5));
    assertThat(subscriber.ids()).isSorted();
  }

  @Test
  void killedSubscriberDelaysConfirmationsOfItsOwnTopicOnly() {
    troubled.subscribe("own");
    healthy.subscribe("other");
    publisher.send("own", 1);
    troubled.kill();

    CompletableFuture<Void> own = publisher.send("own", 100, PERSISTENT);
    CompletableFuture<Void> other = publisher.send("other", 100, PERSISTENT);
    assertThat(simulator.runUntil(other::isDone, Duration.ofSeconds(1)))
        .isLessThan(Duration.ofMillis(5));
    assertThat(simulator.runUntil(own::isDone, Duration.ofSeconds(11)))
        .isGreaterThan(Duration.ofSeconds(9));
    assertThat(publisher.warnings).singleElement().asString().contains(troubled.origin.name());
  }

  @Test
  void receiverAtATenthOfTheSpeedGetsEverything() {
    troubled.link.bitsPerSecond /= 10;
    List<SimNode.Subscriber> both = List.of(troubled.subscribe("t"), healthy.subscribe("t"));
    for (int i = 0; i < 10_000; i++) {
      publisher.send("t", 1000);
    }

    simulator.runFor(Duration.ofSeconds(1));
    for (SimNode.Subscriber subscriber : both) {
      assertThat(subscriber.ids()).isEqualTo(LongStream.range(0, 10_000).boxed().toList());
    }
  }

  @Test
  void evictedNodeIsToldOnItsReturnHowManyItMissed() {
    SimNode.Subscriber subscriber = troubled.subscribe("t");
    publisher.send("t", 10);
    simulator.runFor(Duration.ofSeconds(1));
    troubled.pause(Duration.ofSeconds(15));
    simulator.runFor(Duration.ofSeconds(11));
    for (int i = 0; i < 7; i++) {
      publisher.send("t", 10);
    }
    simulator.runFor(Duration.ofSeconds(5));
    publisher.send("t", 10);

    simulator.runFor(Duration.ofSeconds(1));
    assertThat(subscriber.ids()).containsExactly(0L, 8L);
    assertThat(subscriber.losses)
        .containsExactly(
            new LossEvent(
                LossEvent.Cause.CUT_OFF, publisher.origin.name(), "t", OptionalLong.of(7)));
  }

  @Test
  void droppingConsumerAccountsForEveryMessageAndHoldsNobody() {
    SimNode.Subscriber dropping = troubled.inForce(troubled.startSubscribing("t", 100_000, true));
    dropping.stalled = true;
    SimNode.Subscriber reading = troubled.subscribe("t");
    for (int i = 0; i < 5000; i++) {
      publisher.send("t", 1000);
    }
    simulator.runFor(Duration.ofSeconds(1));
    dropping.stalled = false;
    simulator.runFor(Duration.ofSeconds(1));

    assertThat(reading.count).isEqualTo(5000);
    assertThat(dropping.count).isLessThan(200);
    assertThat(
            dropping.count
                + dropping.losses.stream().mapToLong(event -> event.count().orElseThrow()).sum())
        .isEqualTo(5000);
  }

  @Test
  void timeToLiveThatFitsTheBacklogMakesAStalledConsumerHarmless() {
    troubled.inForce(troubled.startSubscribing("t", 200_000, false)).stalled = true;
    Style expiring = new Style(4, false, 0, 100, 0);
    publisher.send("t", 1000, expiring);
    for (int i = 0; i < 2000; i++) {
      simulator.runFor(Duration.ofMillis(1));
      assertThat(publisher.trySend("t", 1000, expiring)).isNotNull();
    }
    assertThat(troubled.counters.get(Counter.EXPIRED_MESSAGES)).isGreaterThan(1700);
  }

  @Test
  void domainWorksWhereAFirewallDropsUnicast() {
    simulator.unicastBlocked = true;
    SimNode.Subscriber subscriber = healthy.subscribe("t");
    for (int i = 0; i < 5000; i++) {
      publisher.send("t", 1000);
    }
    simulator.runUntil(publisher.send("t", 1, PERSISTENT)::isDone, Duration.ofSeconds(1));
    assertThat(subscriber.count).isEqualTo(5001);
  }

  @Test
  void pathThatDropsFullSizePacketsIsDiagnosed() {
    troubled.subscribe("t");
    simulator.dropper = (from, to, packet) -> packet.buffer.remaining() > 1300;
    publisher.send("t", 5000);

    simulator.runFor(Duration.ofSeconds(3));
    assertThat(publisher.warnings)
        .last()
        .asString()
        .contains(troubled.origin.name(), "full-size packets", "mtu=");
  }
}
