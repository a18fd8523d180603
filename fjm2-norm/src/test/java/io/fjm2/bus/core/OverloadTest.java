package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Style;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Links that are offered more than they carry. */
class OverloadTest {
  private static final int PER_SECOND = 275;
  private static final int EACH = 8 * PER_SECOND;

  @Test
  void publishersThatTogetherOutpaceALinkAllGetThrough() {
    Simulator.forSeeds(
        10,
        simulator -> {
          SimNode receiver = new SimNode(simulator);
          SimNode.Subscriber subscriber = receiver.subscribe("t");
          subscriber.keeping = false;
          List<SimNode> publishers =
              Stream.generate(() -> new SimNode(simulator)).limit(5).toList();
          simulator.runFor(Duration.ofSeconds(1));
          for (SimNode node : Stream.concat(Stream.of(receiver), publishers.stream()).toList()) {
            node.link.bitsPerSecond = 10_000_000;
            node.link.queueNs = MILLISECONDS.toNanos(45);
          }
          publishers.forEach(publisher -> pace(simulator, publisher));

          simulator.runFor(Duration.ofSeconds(14));
          assertThat(subscriber.losses).isEmpty();
          assertThat(subscriber.count).isEqualTo(5L * EACH);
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
    publisher.saturate("t", 1000, Style.PLAIN);

    simulator.runFor(Duration.ofSeconds(4));
    assertThat(subscriber.count).isGreaterThan(4000);
  }

  private static void pace(Simulator simulator, SimNode publisher) {
    simulator.after(
        simulator.random.nextLong(MILLISECONDS.toNanos(4)),
        () ->
            simulator.repeat(
                SECONDS.toNanos(1) / PER_SECOND,
                () -> {
                  publisher.trySend("t", 1000, Style.PLAIN);
                  publisher.wake();
                  return publisher.nextId() < EACH;
                }));
  }
}
