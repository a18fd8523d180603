package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A suite's table on the page: a row for each figure of each case, a column for each contender. */
final class Table {
  private final Standings standings;
  private final List<String> contenders;
  private final List<String> compared;

  Table(Standings standings) {
    this.standings = standings;
    contenders = standings.contenders();
    boolean hasRivals =
        contenders.stream()
            .map(Kind::of)
            .anyMatch(kind -> kind == Kind.PEER || kind == Kind.BROKER);
    compared =
        Stream.of(Names.EPOLL, Names.NIO)
            .filter(name -> hasRivals && contenders.contains(name))
            .toList();
  }

  /** Returns the median, and half the range as a share of it. */
  private static String spread(Summary summary) {
    String median = Report.format(summary.median());
    return summary.min() == summary.max() || summary.median() == 0
        ? median
        : median
            + " ±"
            + Math.round(50 * (summary.max() - summary.min()) / Math.abs(summary.median()))
            + "%";
  }

  String markdown() {
    return (contenders.size() == 1 ? byFigure(contenders.get(0)) : byContender()) + remarks();
  }

  /** A lone contender's figures take the columns. */
  private String byFigure(String contender) {
    List<Figure> figures =
        Stream.of(Figure.values())
            .filter(figure ->
                standings.cases().stream()
                    .anyMatch(race -> standings.summary(race, contender, figure).isPresent()))
            .toList();
    StringBuilder table =
        new StringBuilder(line(Names.of(contender), figures.stream().map(figure -> figure.label)));
    table.append("|---|").append("--:|".repeat(figures.size())).append('\n');
    for (Case race : standings.cases()) {
      table.append(
          line(
              standings.label(race),
              figures.stream().map(figure -> cell(race, contender, figure))));
    }
    return table.toString();
  }

  private static String line(String first, Stream<String> rest) {
    return Report.line(Stream.concat(Stream.of(first), rest).toList());
  }

  private String cell(Case race, String contender, Figure figure) {
    String cell = standings.summary(race, contender, figure).map(Table::spread).orElse("");
    return standings.failure(race, contender).isPresent() ? (cell + " †").strip() : cell;
  }

  private String byContender() {
    List<String> header = new ArrayList<>(List.of("case", "figure"));
    contenders.forEach(contender -> header.add(Names.of(contender)));
    compared.forEach(ours -> header.add(Names.of(ours).replace("FJM2 ", "") + " ÷ best rival"));
    StringBuilder table = new StringBuilder(Report.line(header));
    table.append("|---|---|").append("--:|".repeat(header.size() - 2)).append('\n');
    for (Case race : standings.cases()) {
      String label = standings.label(race);
      for (Figure figure : Figure.values()) {
        if (contenders.stream()
            .anyMatch(name -> standings.summary(race, name, figure).isPresent())) {
          table.append(Report.line(row(label, race, figure)));
          label = "";
        }
      }
    }
    return table.toString();
  }

  private List<String> row(String label, Case race, Figure figure) {
    List<String> row = new ArrayList<>(List.of(label, figure.label));
    for (String contender : contenders) {
      row.add(cell(race, contender, figure));
    }
    Optional<Summary> rival =
        standings.bestRival(race, figure).filter(best -> figure.best != Figure.Best.UNRANKED);
    for (String ours : compared) {
      row.add(
          standings.summary(race, ours, figure).map(own -> Report.ratio(own, rival)).orElse(""));
    }
    return row;
  }

  private String remarks() {
    Set<String> remarks = new LinkedHashSet<>();
    for (Case race : standings.cases()) {
      for (String contender : standings.contenders(race)) {
        String name = Names.of(contender);
        standings
            .failure(race, contender)
            .ifPresent(why ->
                remarks.add(
                    "- † " + name + ", " + standings.label(race) + ", failed " + why + "\n"));
        standings
            .trials(race, contender)
            .flatMap(trial -> trial.notes().stream())
            .forEach(note -> remarks.add("- " + name + ": " + note + "\n"));
      }
    }
    return remarks.isEmpty() ? "" : "\n" + String.join("", remarks);
  }
}
