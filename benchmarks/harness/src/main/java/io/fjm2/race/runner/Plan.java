package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Pairs;
import io.fjm2.race.Setting;
import io.fjm2.race.report.Suite;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns suites and options into heats. A suite is a resource with a set of options on each line.
 */
final class Plan {
  static final String CONTENDERS = "contenders";
  static final String WARMUP = "warmup";
  static final String MEASURE = "measure";
  static final String FJM2_OPTIONS = "fjm2-options";
  static final Map<String, String> DEFAULTS =
      Map.of(CONTENDERS, Entrant.ALL, WARMUP, "8-20", MEASURE, "4", FJM2_OPTIONS, "");

  private static final Pattern SECONDS = Pattern.compile("(\\d{1,4})(?:-(\\d{1,4}))?");

  private Plan() {}

  /** The options that were given override those of the suites; with no suite they stand alone. */
  static List<Heat> heats(List<String> suites, Map<String, String> given) throws IOException {
    List<String> lines = new ArrayList<>(suites.isEmpty() ? List.of("") : List.of());
    for (String suite : suites) {
      lines.addAll(lines(suite));
    }
    Map<Map.Entry<Case, Entrant>, Heat> heats = new LinkedHashMap<>();
    for (String line : lines) {
      Map<String, String> options = new HashMap<>(DEFAULTS);
      options.putAll(Pairs.parse(line, "\\s+"));
      List<String> named = List.of(options.getOrDefault(CONTENDERS, "").split(",", -1));
      options.putAll(given);
      for (Heat heat : heats(options)) {
        // Overrides can make two lines meet: the one that names the contender has its warm-up.
        heats.merge(
            Map.entry(heat.race(), heat.entrant()),
            heat,
            (first, next) -> named.contains(next.entrant().label()) ? next : first);
      }
    }
    if (heats.isEmpty()) {
      throw new IllegalArgumentException(
          "None of these contenders can run that: peers know no JMS, and brokers feel no loss.");
    }
    return List.copyOf(heats.values());
  }

  private static List<String> lines(String suite) throws IOException {
    String resource = "/suites/" + Suite.named(suite).key() + ".txt";
    try (InputStream in = Plan.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new IOException(resource + " is missing: leave out --no-build.");
      }
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return text.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    }
  }

  private static List<Heat> heats(Map<String, String> options) {
    Matcher warmup = SECONDS.matcher(options.getOrDefault(WARMUP, ""));
    String measure = options.getOrDefault(MEASURE, "");
    if (!warmup.matches() || !measure.matches("[1-9]\\d{0,3}")) {
      throw new IllegalArgumentException(
          "Expected whole seconds, as in --warmup 8-20 --measure 4.");
    }
    Duration min = seconds(warmup.group(1));
    Duration max = warmup.group(2) == null ? min : seconds(warmup.group(2));
    Map<String, String> fjm2Options = Pairs.parse(options.getOrDefault(FJM2_OPTIONS, ""), "[&,]");
    List<Heat> heats = new ArrayList<>();
    for (Case race : cases(options)) {
      Rules.check(race);
      for (String name : options.getOrDefault(CONTENDERS, "").split(",", -1)) {
        Entrant entrant = Entrant.parse(name).withFjm2Options(fjm2Options);
        if (entrant.canRun(race)) {
          heats.add(new Heat(race, entrant, min, max, seconds(measure)));
        }
      }
    }
    return heats;
  }

  /** Returns every combination of the settings' comma-separated values. */
  private static List<Case> cases(Map<String, String> options) {
    List<Case> cases = List.of(Case.STANDARD);
    for (Setting setting : Setting.values()) {
      List<String> values =
          List.of(options.getOrDefault(setting.key(), setting.standard()).split(",", -1));
      cases =
          cases.stream()
              .flatMap(race -> values.stream().map(value -> race.with(setting, value)))
              .toList();
    }
    return cases;
  }

  private static Duration seconds(String text) {
    return Duration.ofSeconds(Long.parseLong(text));
  }
}
