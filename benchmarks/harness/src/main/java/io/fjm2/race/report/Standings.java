package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Kind;
import io.fjm2.race.Setting;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The outcomes of one race, summarised over its runs. Only these may be compared. */
record Standings(List<Outcome> outcomes) {
  /** Returns the case without the burden whose cost this one is there to show. */
  static Optional<Case> plain(Case race) {
    Case plain;
    if (race.has(Setting.LOSS)) {
      plain = race.without(Setting.LOSS).with(Setting.WIRE, "true");
    } else if (race.has(Setting.SELECTORS)) {
      plain = race.with(Setting.SELECTORS, "1").without(Setting.INDEXABLE);
    } else {
      plain =
          race.without(Setting.IDLE_TOPICS)
              .without(Setting.DELIVERY)
              .without(Setting.TRANSACTION)
              .without(Setting.SHAPE)
              .without(Setting.API)
              .without(Setting.CONSUMER)
              .without(Setting.ACKNOWLEDGE)
              .without(Setting.SESSIONS)
              .without(Setting.TOPICS);
    }
    return plain.equals(race) ? Optional.empty() : Optional.of(plain);
  }

  List<Case> cases() {
    return outcomes.stream().map(Outcome::race).distinct().toList();
  }

  List<String> contenders() {
    return outcomes.stream()
        .map(Outcome::contender)
        .distinct()
        .sorted(Comparator.comparing(Kind::of))
        .toList();
  }

  List<String> contenders(Case race) {
    return contenders().stream().filter(name -> trials(race, name).findAny().isPresent()).toList();
  }

  Stream<Outcome> trials(Case race, String contender) {
    return outcomes.stream()
        .filter(trial -> trial.race().equals(race) && trial.contender().equals(contender));
  }

  /** Says how many trials failed, and why the first did. */
  Optional<String> failure(Case race, String contender) {
    List<String> failures = trials(race, contender).flatMap(t -> t.failure().stream()).toList();
    long trials = trials(race, contender).count();
    return failures.stream().findFirst().map(why -> failures.size() + " of " + trials + ": " + why);
  }

  /** Names a case by what tells it from the others. */
  String label(Case race) {
    List<String> parts =
        Stream.of(Setting.values())
            .filter(setting -> setting == Setting.SIZE || race.has(setting))
            .filter(setting -> cases().stream().map(c -> c.text(setting)).distinct().count() > 1)
            .map(setting ->
                setting == Setting.SIZE
                    ? Report.size(race)
                    : setting.key() + "=" + race.text(setting))
            .toList();
    return parts.isEmpty() ? Report.size(race) : String.join(" ", parts);
  }

  /** Returns the best of the peers and the brokers. */
  Optional<Summary> bestRival(Case race, Figure figure) {
    return Stream.of(Kind.PEER, Kind.BROKER)
        .flatMap(kind -> best(race, kind, figure).stream())
        .max(order(figure));
  }

  /** Puts the better one last. */
  static Comparator<Summary> order(Figure figure) {
    Comparator<Summary> rising = Comparator.comparingDouble(Summary::median);
    return figure.best == Figure.Best.HIGHEST ? rising : rising.reversed();
  }

  Optional<Summary> best(Case race, Kind kind, Figure figure) {
    return contenders(race).stream()
        .filter(contender -> Kind.of(contender) == kind)
        .flatMap(contender -> summary(race, contender, figure).stream())
        .max(order(figure));
  }

  Optional<Summary> summary(Case race, String contender, Figure figure) {
    if (figure == Figure.SELECTOR_COST) {
      return selectorCost(race, contender);
    }
    return Summary.of(
        trials(race, contender)
            .map(outcome -> outcome.figures().get(figure))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  /** Shares out the time that a message takes beyond the plain case among the added selectors. */
  private Optional<Summary> selectorCost(Case race, String contender) {
    int added = race.number(Setting.SELECTORS) - 1;
    if (added <= 0) {
      return Optional.empty();
    }
    return plain(race)
        .flatMap(other -> summary(other, contender, Figure.RATE))
        .flatMap(plain ->
            Summary.of(
                trials(race, contender)
                    .mapToDouble(outcome -> outcome.figures().getOrDefault(Figure.RATE, 0.0))
                    .map(rate -> (1e9 / rate - 1e9 / plain.median()) / added)
                    .filter(Double::isFinite)));
  }
}
