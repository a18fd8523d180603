package io.fjm2.race.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final List<Outcome> outcomes = new ArrayList<>();

  private void add(String race, String entrant, Figure figure, double... values) {
    for (double value : values) {
      outcomes.add(
          new Outcome(
              Case.parse(race), entrant, Map.of(figure, value), List.of(), Optional.empty()));
    }
  }

  @Test
  void summarisesOddEvenAndEmptySets() {
    assertThat(Summary.of(DoubleStream.of(9, 1, 2))).contains(new Summary(2, 1, 9));
    assertThat(Summary.of(DoubleStream.of(9, 1, 2, 4))).contains(new Summary(3, 1, 9));
    assertThat(Summary.of(DoubleStream.empty())).isEmpty();
  }

  @Test
  void roundsToThreeDigits() {
    assertThat(DoubleStream.of(1_234_567, 99.96, 3, 0.01234, 0).mapToObj(Report::format))
        .containsExactly("1,230,000", "100", "3.00", "0.012", "0");
  }

  @Test
  void comparesRatesWithTheFastestRivalOfEachKind() {
    add("", "fjm2-nio", Figure.RATE, 900, 600, 100);
    add("", "aeron", Figure.RATE, 200);
    add("", "jgroups", Figure.RATE, 300);
    add("", "artemis", Figure.RATE, 20);
    assertThat(new Report(outcomes).markdown())
        .contains("| fjm2-nio | 600 | 100 to 900 | 2.00 | 30.0 |  | ok |");
  }

  @Test
  void comparesLatenciesWithTheLowest() {
    add("workload=latency", "fjm2-nio", Figure.ROUND_TRIP_P50, 100);
    add("workload=latency", "aeron", Figure.ROUND_TRIP_P50, 50);
    add("workload=latency", "jgroups", Figure.ROUND_TRIP_P50, 200);
    assertThat(new Report(outcomes).markdown()).contains("| fjm2-nio | 100 |  | 2.00 |");
  }

  @Test
  void derivesASelectorsCostFromTheCaseWithOne() {
    add("selectors=1", "fjm2-nio", Figure.RATE, 1_000_000);
    add("selectors=101 indexable=false", "fjm2-nio", Figure.RATE, 200_000);
    assertThat(new Report(outcomes).markdown())
        .contains("| 0.200 | ok |", "for each selector | fjm2-nio | 40.0 |");
  }

  @Test
  void showsATrialThatFailedBeforeItWasMeasured() {
    outcomes.add(
        new Outcome(Case.STANDARD, "jgroups", Map.of(), List.of(), Optional.of("stalled")));
    assertThat(new Report(outcomes).markdown()).contains("jgroups", "**FAILED** 1 of 1: stalled");
  }
}
