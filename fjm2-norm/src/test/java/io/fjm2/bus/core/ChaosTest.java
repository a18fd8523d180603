package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ChaosTest {
  @Test
  void noDuplicateReorderingSilentGapOrEndlessTrafficOnAThousandSeeds() {
    AtomicLong compared = new AtomicLong();
    Simulator.forSeeds(
        1000,
        simulator -> {
          Chaos chaos = new Chaos(simulator);
          chaos.run();
          compared.addAndGet(chaos.check());

          long before = simulator.datagrams();
          simulator.runFor(Duration.ofSeconds(5));
          long alive = chaos.nodes.stream().filter(SimNode::isRunning).count();
          assertThat(simulator.datagrams() - before)
              .as("nothing but heartbeats")
              .isLessThanOrEqualTo(11 * alive);
        });
    assertThat(compared).hasPositiveValue();
  }
}
