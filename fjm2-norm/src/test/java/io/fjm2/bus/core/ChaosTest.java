package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lengthen these with -Dseeds. */
@Timeout(value = 1, unit = TimeUnit.DAYS) // each seed has a limit of its own
class ChaosTest {
  @Test
  void noDuplicateReorderingSilentGapOrEndlessTraffic() {
    AtomicLong compared = new AtomicLong();
    forSeeds(
        1000,
        simulator -> {
          Chaos chaos = new Chaos(simulator, 1, 1);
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

  @ParameterizedTest(name = "{0} sites, {1} groups")
  @CsvSource({"3, 1, 150", "1, 8, 40", "2, 3, 40"})
  void theSameHoldsAcrossGatewaysAndGroups(int sites, int groups, int seeds) {
    AtomicLong compared = new AtomicLong();
    forSeeds(
        seeds,
        simulator -> {
          Chaos chaos = new Chaos(simulator, sites, groups);
          chaos.run();
          compared.addAndGet(chaos.check());
        });
    assertThat(compared).hasPositiveValue();
  }

  private static void forSeeds(int usualCount, Consumer<Simulator> scenario) {
    Simulator.forSeeds(
        Integer.getInteger("seeds", usualCount),
        simulator ->
            assertTimeoutPreemptively(Duration.ofMinutes(3), () -> scenario.accept(simulator)));
  }
}
