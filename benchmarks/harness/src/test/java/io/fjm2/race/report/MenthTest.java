package io.fjm2.race.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.report.Menth.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class MenthTest {
  @Test
  void findsTheTermsThatMadeTheRates() {
    List<Outcome> outcomes = new ArrayList<>();
    for (int subscribers : List.of(1, 3)) {
      for (int selectors : List.of(1, 100, 1000)) {
        double rate = 1e9 / (850 + subscribers * selectors * 7.0 + subscribers * 17_000);
        Case race = Case.parse("subscribers=" + subscribers + " selectors=" + selectors);
        outcomes.add(
            new Outcome(race, "artemis", Map.of(Figure.RATE, rate), List.of(), Optional.empty()));
      }
    }
    assertThat(Menth.markdown(new Standings(outcomes)))
        .contains("| Artemis | 850 | 7.00 | 17,000 | 0");
  }

  @Test
  void weighsErrorsByTheTimeMeasured() {
    // Between 100 and 200 at one point, (t/100 - 1)² + (t/200 - 1)² is least at 120.
    Menth fit =
        Menth.fit(
                List.of(
                    new Point(0, 1, 100),
                    new Point(0, 1, 200),
                    new Point(10, 1, 170),
                    new Point(0, 2, 150)))
            .orElseThrow();
    assertThat(new double[] {fit.receiveNs(), fit.filterNs(), fit.copyNs(), fit.worstError()})
        .containsExactly(new double[] {90, 5, 30, 0.4}, within(1e-6));
  }

  @Test
  void givesNothingIfTheCopiesNeverVary() {
    assertThat(Menth.fit(List.of(new Point(1, 3, 10), new Point(9, 3, 70), new Point(99, 3, 300))))
        .isEmpty();
    assertThat(Menth.fit(List.of())).isEmpty();
  }
}
