package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Setting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcomes of a race as a Markdown table. */
final class Report {
  private static final String HEADER =
      """
      | case | figure | contender | median | min to max | x best peer | x best broker | x plain case | check |
      |---|---|---|--:|--:|--:|--:|--:|---|
      """;

  private final List<Outcome> outcomes;

  Report(List<Outcome> outcomes) {
    this.outcomes = outcomes;
  }

  static String title(Case race) {
    Case rest = race.without(Setting.WORKLOAD).without(Setting.SIZE);
    return (race.text(Setting.WORKLOAD) + " " + race.text(Setting.SIZE) + " B " + rest).strip();
  }

  /** Rounds to three significant digits, and to no more than three decimals. */
  static String format(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    int decimals = Math.max(0, Math.min(3, 3 - rounded.precision() + rounded.scale()));
    return String.format(Locale.ROOT, "%,." + (value == 0 ? 0 : decimals) + "f", rounded);
  }

  String markdown() {
    StringBuilder table = new StringBuilder(HEADER);
    for (Case race : outcomes.stream().map(outcome -> outcome.heat().race()).distinct().toList()) {
      String title = title(race);
      for (List<String> row : rows(race)) {
        table.append("| ").append(title).append(" | ").append(String.join(" | ", row));
        table.append(" |\n");
        title = "";
      }
    }
    return table.toString();
  }

  private List<List<String>> rows(Case race) {
    List<List<String>> rows = new ArrayList<>();
    List<Entrant> unlisted = new ArrayList<>(entrants(race));
    for (Figure figure : Figure.values()) {
      for (Entrant entrant : entrants(race)) {
        Optional<Summary> summary = summary(race, entrant, figure);
        if (summary.isPresent()) {
          String check = unlisted.remove(entrant) ? check(race, entrant) : "";
          rows.add(row(race, entrant, figure, summary.get(), check));
        }
      }
    }
    for (Entrant entrant : unlisted) {
      rows.add(List.of("", entrant.label(), "", "", "", "", "", check(race, entrant)));
    }
    return rows;
  }

  private List<String> row(Case race, Entrant entrant, Figure figure, Summary own, String check) {
    boolean ranked = figure.best != Figure.Best.UNRANKED;
    boolean ours = ranked && entrant.kind() == Entrant.Kind.FJM2;
    return List.of(
        figure.label,
        entrant.label(),
        format(own.median()),
        own.min() == own.max() ? "" : format(own.min()) + " to " + format(own.max()),
        ours ? ratio(own, best(race, Entrant.Kind.PEER, figure)) : "",
        ours ? ratio(own, best(race, Entrant.Kind.BROKER, figure)) : "",
        ranked ? ratio(own, plain(race).flatMap(other -> summary(other, entrant, figure))) : "",
        check);
  }

  /** Returns the case without the burden whose cost this one is there to show. */
  private static Optional<Case> plain(Case race) {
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

  private static String ratio(Summary own, Optional<Summary> other) {
    return other.filter(s -> s.median() > 0).map(s -> format(own.median() / s.median())).orElse("");
  }

  private Optional<Summary> best(Case race, Entrant.Kind kind, Figure figure) {
    Comparator<Summary> order = Comparator.comparingDouble(Summary::median);
    return entrants(race).stream()
        .filter(entrant -> entrant.kind() == kind)
        .flatMap(entrant -> summary(race, entrant, figure).stream())
        .max(figure.best == Figure.Best.HIGHEST ? order : order.reversed());
  }

  private Optional<Summary> summary(Case race, Entrant entrant, Figure figure) {
    if (figure == Figure.SELECTOR_COST) {
      return selectorCost(race, entrant);
    }
    return Summary.of(
        trials(race, entrant)
            .map(outcome -> outcome.figures().get(figure))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue));
  }

  /** Shares out the time that a message takes beyond the plain case among the added selectors. */
  private Optional<Summary> selectorCost(Case race, Entrant entrant) {
    int added = race.number(Setting.SELECTORS) - 1;
    if (added <= 0) {
      return Optional.empty();
    }
    return plain(race)
        .flatMap(other -> summary(other, entrant, Figure.RATE))
        .flatMap(
            plain ->
                Summary.of(
                    trials(race, entrant)
                        .mapToDouble(outcome -> outcome.figures().getOrDefault(Figure.RATE, 0.0))
                        .map(rate -> (1e9 / rate - 1e9 / plain.median()) / added)
                        .filter(Double::isFinite)));
  }

  private String check(Case race, Entrant entrant) {
    List<Outcome> trials = trials(race, entrant).toList();
    List<String> failures = trials.stream().flatMap(trial -> trial.failure().stream()).toList();
    String verdict =
        failures.isEmpty()
            ? "ok"
            : "**FAILED** " + failures.size() + " of " + trials.size() + ": " + failures.get(0);
    return Stream.concat(Stream.of(verdict), trials.stream().flatMap(t -> t.notes().stream()))
        .distinct()
        .collect(Collectors.joining("; "))
        .replace("|", "\\|");
  }

  private List<Entrant> entrants(Case race) {
    return outcomes.stream()
        .map(Outcome::heat)
        .filter(heat -> heat.race().equals(race))
        .map(Heat::entrant)
        .distinct()
        .toList();
  }

  private Stream<Outcome> trials(Case race, Entrant entrant) {
    return outcomes.stream()
        .filter(
            trial -> trial.heat().race().equals(race) && trial.heat().entrant().equals(entrant));
  }
}
