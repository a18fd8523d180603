package io.fjm2.norm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A full domain, and then ten times the nodes, in a JVM with little room to spare. */
class NodeLimitTest {
  private static final int MAX_NODES = 4096;

  @Test
  void aFullDomainWorksAndFurtherNodesAreIgnored(@TempDir Path folder) throws Exception {
    Jvm.run(folder, "-Xmx32m", "-XX:+ExitOnOutOfMemoryError", NodeLimitTest.class.getName());
  }

  public static void main(String[] arguments) {
    Simulator simulator = new Simulator(1);
    SimEndpoint crowd = new SimEndpoint(simulator);
    crowd.link.loss = 1;
    SimNode node = new SimNode(simulator);
    SimNode.Subscriber subscriber = node.subscribe("t");
    long[] members = newIds(simulator, MAX_NODES - 2);
    simulator.repeat(
        SECONDS.toNanos(2),
        () -> {
          greet(simulator, crowd, members);
          return true;
        });
    simulator.runFor(Duration.ofSeconds(5));
    SimNode publisher = new SimNode(simulator);
    publisher.send("t", 100_000);
    simulator.runFor(Duration.ofSeconds(4));
    assertThat(publisher.core.statuses().silent()).hasSize(MAX_NODES - 1);
    assertThat(node.counters.get(Counter.TABLE_OVERFLOWS)).isZero();

    greet(simulator, crowd, newIds(simulator, 10 * MAX_NODES));
    simulator.runFor(Duration.ofSeconds(1));
    publisher.send("t", 100_000);
    simulator.runUntil(() -> subscriber.count == 2, Duration.ofSeconds(1));
    assertThat(subscriber.losses).isEmpty();
    assertThat(publisher.core.statuses().silent()).hasSize(MAX_NODES);
    assertThat(node.counters.get(Counter.TABLE_OVERFLOWS)).isGreaterThan(9 * MAX_NODES);
  }

  private static long[] newIds(Simulator simulator, int count) {
    return LongStream.generate(() -> CoreSettings.newOriginId(simulator.random))
        .limit(count)
        .toArray();
  }

  /** A hundred a millisecond, which the sockets' buffers take. */
  private static void greet(Simulator simulator, SimEndpoint from, long[] origins) {
    for (int first = 0; first < origins.length; first += 100) {
      long[] some = Arrays.copyOfRange(origins, first, Math.min(origins.length, first + 100));
      simulator.after(
          MILLISECONDS.toNanos(first / 100),
          () -> LongStream.of(some).forEach(id -> from.send(Hellos.of(id, false), null)));
    }
  }
}
