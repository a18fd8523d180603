package io.fjm2.race.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.fjm2.race.report.Suite;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanTest {
  @Test
  void everySuiteLoads() throws IOException {
    for (String suite : Suite.keys().split(", ")) {
      assertThat(Plan.heats(List.of(suite), Map.of())).as(suite).isNotEmpty();
    }
  }

  @Test
  void optionsOverrideTheSuiteAndPeersSitOutJmsCases() throws IOException {
    Map<String, String> given =
        Map.of("size", "64", "shape", "bytes,map", "contenders", "aeron,fjm2-nio:fec=2");
    assertThat(Plan.heats(List.of("headline"), given))
        .map(heat -> heat.race() + " " + heat.entrant().options())
        .containsExactly(
            "size=64 {}",
            "size=64 {fec=2, transport=nio}",
            "size=64 shape=map {fec=2, transport=nio}");
  }

  @Test
  void aChosenContenderRunsOnceWithItsOwnWarmUp() throws IOException {
    assertThat(Plan.heats(List.of("latency"), Map.of("contenders", "aeron,artemis")))
        .map(heat -> heat.entrant().label() + " " + heat.minWarmup().toSeconds())
        .containsExactly("aeron 5", "artemis 8");
  }

  @Test
  void aBadValueNamesItsOption() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Plan.heats(List.of(), Map.of("size", "8")))
        .withMessageContainingAll("'8'", "--size", "16 or more");
  }
}
