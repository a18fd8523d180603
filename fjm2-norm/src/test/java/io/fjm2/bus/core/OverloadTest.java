package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Style;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Links that are offered more than they carry. */
class OverloadTest {
  private static final int SECONDS_OFFERED = 8;

  @ParameterizedTest
  @CsvSource({"5, 10, 45, 14, 10", "30, 2, 148, 30, 3"})
  void publishersThatTogetherOutpaceALinkAllGetThrough(
      int count, int mbit, int queueMs, int seconds, int seeds) {
    int perSecond = 138 * mbit / count;
    Simulator.forSeeds(
        seeds,
        simulator -> {
          SimNode receiver = new SimNode(simulator);
          SimNode.Subscriber subscriber = receiver.subscribe("t");
          subscriber.keeping = false;
          List<SimNode> publishers =
              Stream.generate(() -> new SimNode(simulator)).limit(count).toList();
          simulator.runFor(Duration.ofSeconds(1));
          for (SimNode node : Stream.concat(Stream.of(receiver), publishers.stream()).toList()) {
            node.link.bitsPerSecond = mbit * 1_000_000L;
            node.link.queueNs = MILLISECONDS.toNanos(queueMs);
            node.link.favoursSmallPackets = true;
          }
          publishers.forEach(publisher -> pace(publisher, perSecond));

          simulator.runFor(Duration.ofSeconds(seconds));
          assertThat(subscriber.losses).isEmpty();
          assertThat(subscriber.count).isEqualTo((long) count * perSecond * SECONDS_OFFERED);
        });
  }

  /** The queue is set aside while the subscriber pauses, and must then all go as repairs. */
  @Test
  void repairsGetTheirShareWhenCreditComesInLumps() {
    Simulator simulator = new Simulator(1);
    SimNode publisher = new SimNode(simulator);
    SimNode.Subscriber subscriber = new SimNode(simulator).subscribe("t");
    subscriber.keeping = false;
    publisher.send("t", 1000);
    subscriber.node.link.delayNs = MILLISECONDS.toNanos(20);
    subscriber.node.pause(Duration.ofMillis(400));
    for (int i = 0; i < 1000; i++) {
      publisher.send("t", 1000);
    }
    simulator.runFor(Duration.ofMillis(500));
    publisher.saturate("t", 1000, Style.PLAIN);

    simulator.runFor(Duration.ofSeconds(2));
    assertThat(subscriber.count).isGreaterThan(3000);
  }

  /** What a refused send holds up is offered later, as by a thread that was blocked. */
  private static void pace(SimNode publisher, int perSecond) {
    Simulator simulator = publisher.simulator;
    AtomicInteger due = new AtomicInteger();
    int total = perSecond * SECONDS_OFFERED;
    BooleanSupplier offer =
        () -> {
          int until = Math.min(total, due.incrementAndGet());
          while (publisher.nextId() < until && publisher.trySend("t", 1000, Style.PLAIN) != null) {
            publisher.wake();
          }
          return publisher.nextId() < total;
        };
    long intervalNs = SECONDS.toNanos(1) / perSecond;
    simulator.after(
        simulator.random.nextLong(intervalNs), () -> simulator.repeat(intervalNs, offer));
  }
}
