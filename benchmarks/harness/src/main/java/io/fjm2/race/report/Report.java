package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Kind;
import io.fjm2.race.Setting;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcomes of a race as a Markdown table. */
public final class Report {
  private static final String HEADER =
      """
      | case | figure | contender | median | min to max | x best peer | x best broker | x plain case | check |
      |---|---|---|--:|--:|--:|--:|--:|---|
      """;

  private final Standings standings;

  public Report(List<Outcome> outcomes) {
    standings = new Standings(outcomes);
  }

  public static String title(Case race) {
    Case rest = race.without(Setting.WORKLOAD).without(Setting.SIZE);
    return (race.text(Setting.WORKLOAD) + " " + race.text(Setting.SIZE) + " B " + rest).strip();
  }

  /** Rounds to three significant digits, and to no more than three decimals. */
  public static String format(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    int decimals = Math.max(0, Math.min(3, 3 - rounded.precision() + rounded.scale()));
    return String.format(Locale.ROOT, "%,." + (value == 0 ? 0 : decimals) + "f", rounded);
  }

  static String size(Case race) {
    return String.format(Locale.ROOT, "%,d B", race.number(Setting.SIZE));
  }

  static String line(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(Collectors.joining(" | ", "| ", " |\n"));
  }

  public String markdown() {
    StringBuilder table = new StringBuilder(HEADER);
    for (Case race : standings.cases()) {
      String title = title(race);
      for (List<String> row : rows(race)) {
        table.append("| ").append(title).append(' ').append(line(row));
        title = "";
      }
    }
    return table.toString();
  }

  private List<List<String>> rows(Case race) {
    List<List<String>> rows = new ArrayList<>();
    List<String> unlisted = new ArrayList<>(standings.contenders(race));
    for (Figure figure : Figure.values()) {
      for (String contender : standings.contenders(race)) {
        Optional<Summary> summary = standings.summary(race, contender, figure);
        if (summary.isPresent()) {
          String check = unlisted.remove(contender) ? check(race, contender) : "";
          rows.add(row(race, contender, figure, summary.get(), check));
        }
      }
    }
    for (String contender : unlisted) {
      rows.add(List.of("", contender, "", "", "", "", "", check(race, contender)));
    }
    return rows;
  }

  private List<String> row(Case race, String contender, Figure figure, Summary own, String check) {
    boolean ranked = figure.best != Figure.Best.UNRANKED;
    boolean ours = ranked && Kind.of(contender) == Kind.FJM2;
    return List.of(
        figure.label,
        contender,
        format(own.median()),
        own.min() == own.max() ? "" : format(own.min()) + " to " + format(own.max()),
        ours ? ratio(own, standings.best(race, Kind.PEER, figure)) : "",
        ours ? ratio(own, standings.best(race, Kind.BROKER, figure)) : "",
        ranked
            ? ratio(
                own,
                Standings.plain(race).flatMap(other -> standings.summary(other, contender, figure)))
            : "",
        check);
  }

  static String ratio(Summary own, Optional<Summary> other) {
    return other.filter(s -> s.median() > 0).map(s -> format(own.median() / s.median())).orElse("");
  }

  private String check(Case race, String contender) {
    String verdict =
        standings.failure(race, contender).map(why -> "**FAILED** " + why).orElse("ok");
    return Stream.concat(
            Stream.of(verdict), standings.trials(race, contender).flatMap(t -> t.notes().stream()))
        .distinct()
        .collect(Collectors.joining("; "));
  }
}
