package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Kind;
import java.math.BigDecimal;
import java.util.Optional;

/** A bound on a figure: a floor for rates, and a ceiling for everything else. */
record Goal(double bound, Goal.Yardstick yardstick) {
  /** What the figure is divided by. */
  enum Yardstick {
    NONE(""),
    BEST_PEER(" × best peer"),
    BEST_BROKER(" × best broker"),
    RAW(" × raw datagrams"),
    JGROUPS(" × JGroups"),
    AERON(" × Aeron yielding"),
    PLAIN_CASE(" × the plain case");

    private final String unit;

    Yardstick(String unit) {
      this.unit = unit;
    }

    Goal times(double bound) {
      return new Goal(bound, this);
    }
  }

  record Verdict(boolean held, String text) {}

  /** Returns nothing unless the race has both the figure and the yardstick. */
  Optional<Verdict> judge(Standings standings, Case race, String contender, Figure figure) {
    Optional<Case> plain = Standings.plain(race);
    Optional<Summary> divisor =
        switch (yardstick) {
          case NONE -> Optional.of(new Summary(1, 1, 1));
          case BEST_PEER -> standings.best(race, Kind.PEER, figure);
          case BEST_BROKER ->
              standings
                  .best(race, Kind.BROKER, figure)
                  .or(() -> plain.flatMap(other -> standings.best(other, Kind.BROKER, figure)));
          case RAW -> standings.summary(race, "raw", figure);
          case JGROUPS -> standings.summary(race, "jgroups", figure);
          case AERON -> standings.summary(race, "aeron", figure);
          case PLAIN_CASE -> plain.flatMap(other -> standings.summary(other, contender, figure));
        };
    return standings
        .summary(race, contender, figure)
        .flatMap(own -> divisor.filter(by -> by.median() > 0).map(by -> own.median() / by.median()))
        .map(value -> verdict(value, figure.best == Figure.Best.HIGHEST));
  }

  private Verdict verdict(double value, boolean isFloor) {
    String limit = BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    return new Verdict(
        isFloor ? value >= bound : value <= bound,
        Report.format(value) + yardstick.unit + (isFloor ? " (≥ " : " (≤ ") + limit + ")");
  }
}
