package io.fjm2.race.report;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import io.fjm2.race.Pairs;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The data file: every trial of the latest recorded race of each suite. */
public final class Results {
  /** One race of a suite, with the options that it was given and the machine that ran it. */
  public record Entry(String options, String machine, List<Outcome> outcomes) {}

  private static final String HEADER =
      """
      # Written by benchmarks/race --record, with tabs between fields.
      # A race:  @suite, options, machine
      # A trial: contender, case, figures, failure, notes
      """;
  private static final MathContext DIGITS = new MathContext(5);

  private final Map<Suite, Entry> entries = new EnumMap<>(Suite.class);

  /** Takes a missing file for an empty one. */
  public static Results read(Path file) throws IOException {
    Results results = new Results();
    List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      List<String> fields = new ArrayList<>(List.of(line.split("\t", -1)));
      while (fields.size() < 4) {
        fields.add("");
      }
      try {
        if (line.startsWith("@")) {
          outcomes = new ArrayList<>();
          results.put(
              Suite.named(fields.get(0).substring(1)),
              new Entry(fields.get(1), fields.get(2), outcomes));
        } else if (!line.isBlank() && !line.startsWith("#")) {
          if (results.entries.isEmpty()) {
            throw new IllegalArgumentException("A trial must follow an @suite line.");
          }
          outcomes.add(outcome(fields));
        }
      } catch (IllegalArgumentException e) {
        throw new IOException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return results;
  }

  private static Outcome outcome(List<String> fields) {
    Map<Figure, Double> figures = new EnumMap<>(Figure.class);
    Pairs.parse(fields.get(2), " ")
        .forEach((name, value) -> figures.put(Figure.valueOf(name), Double.valueOf(value)));
    return new Outcome(
        Case.parse(fields.get(1)),
        fields.get(0),
        figures,
        fields.subList(4, fields.size()),
        Optional.of(fields.get(3)).filter(failure -> !failure.isEmpty()));
  }

  /** Replaces the suite's earlier race: figures of different races must not be compared. */
  public void put(Suite suite, Entry entry) {
    entries.put(suite, entry);
  }

  Map<Suite, Entry> entries() {
    return entries;
  }

  Standings standings(Suite suite) {
    Entry entry = entries.get(suite);
    return new Standings(entry == null ? List.of() : entry.outcomes());
  }

  public void write(Path file) throws IOException {
    StringBuilder text = new StringBuilder(HEADER);
    entries.forEach((suite, entry) -> {
      text.append('\n')
          .append(line(Stream.of("@" + suite.key(), entry.options(), entry.machine())));
      entry.outcomes().forEach(outcome -> text.append(line(fields(outcome))));
    });
    Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Stream<String> fields(Outcome outcome) {
    String figures =
        outcome.figures().entrySet().stream()
            .sorted(Map.Entry.comparingByKey())
            .map(figure ->
                figure.getKey()
                    + "="
                    + BigDecimal.valueOf(figure.getValue()).round(DIGITS).toPlainString())
            .collect(Collectors.joining(" "));
    return Stream.concat(
        Stream.of(
            outcome.contender(), outcome.race().toString(), figures, outcome.failure().orElse("")),
        outcome.notes().stream());
  }

  private static String line(Stream<String> fields) {
    return fields
            .map(field -> field.replaceAll("\\s", " "))
            .collect(Collectors.joining("\t"))
            .stripTrailing()
        + "\n";
  }
}
