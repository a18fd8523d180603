package io.fjm2.race.runner;

import io.fjm2.race.Kind;
import io.fjm2.race.Setting;
import io.fjm2.race.report.Outcome;
import io.fjm2.race.report.Page;
import io.fjm2.race.report.Report;
import io.fjm2.race.report.Results;
import io.fjm2.race.report.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code race} command. */
@Command(
    name = "benchmarks/race",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 110,
    description = {
      "Races FJM2 against its peers on a private network, and prints a Markdown table.",
      "Options override a suite's. From --workload on, each takes a comma-separated list."
    })
public final class Race implements Callable<Integer> {
  private static final Path HOME = Path.of(System.getProperty("race.home"));

  @Parameters(paramLabel = "SUITE", description = "Lists of cases, which are named below.")
  private List<String> suites = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Option(names = "--no-build", description = "Race what is already built.")
  boolean noBuild; // for the script

  @Option(
      names = "--record",
      description = "Replace each suite's results, and rewrite the page. With no suite, run all.")
  private boolean record;

  @Option(names = "--render", description = "Rewrite the page from the results, and run nothing.")
  private boolean render;

  @Option(names = "--results", paramLabel = "FILE", description = "Default: benchmarks/results.tsv")
  private Path resultsFile = HOME.resolve("results.tsv");

  @Option(names = "--page", paramLabel = "FILE", description = "Default: docs/performance.md")
  private Path page = HOME.resolveSibling("docs/performance.md");

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Interleaved runs. Default: 1, or 3 with --record")
  private int runs = 1;

  @Option(
      names = "--jvm",
      paramLabel = "FLAG",
      description =
          "A further flag for every JVM, with %%n for a name of its own. May be repeated.")
  private List<String> jvmFlags = new ArrayList<>();

  private final CommandSpec spec = CommandSpec.forAnnotatedObject(this);
  private final List<String> planKeys = new ArrayList<>();

  private Race() {
    spec.usageMessage().footer("%nSuites: " + Suite.keys() + ".");
    addPlanOption(Plan.CONTENDERS, "A list of NAME[:OPTION=VALUE]...");
    addPlanOption(Plan.WARMUP, "Seconds, or a range within which it ends once the JIT is quiet.");
    addPlanOption(Plan.MEASURE, "Seconds.");
    addPlanOption(Plan.FJM2_OPTIONS, "Further URL options, such as fec=2,mtu=1280.");
    for (Setting setting : Setting.values()) {
      addOption(setting.key(), setting.help(), setting.standard());
    }
  }

  public static void main(String[] args) {
    CommandLine command = new CommandLine(new Race().spec);
    command.setExecutionExceptionHandler((e, line, parsed) -> {
      if (!(e instanceof IllegalArgumentException || e instanceof IOException)) {
        throw e;
      }
      System.err.println(e.getMessage());
      return CommandLine.ExitCode.USAGE;
    });
    System.exit(command.execute(args));
  }

  private void addPlanOption(String key, String help) {
    addOption(key, help, Plan.DEFAULTS.getOrDefault(key, ""));
  }

  private void addOption(String key, String help, String standard) {
    OptionSpec.Builder option = OptionSpec.builder("--" + key).type(String.class).paramLabel("X");
    if (standard.equals("false")) {
      option.arity("0..1").fallbackValue("true");
    }
    spec.addOption(
        option.description(standard.isEmpty() ? help : help + " Default: " + standard).build());
    planKeys.add(key);
  }

  /** Returns 1 if FJM2 failed a check. A rival's failure is a result like any other. */
  @Override
  public Integer call() throws IOException, InterruptedException {
    if (runs < 1) {
      throw new IllegalArgumentException("--runs must be at least 1.");
    }
    if (render) {
      render(Results.read(resultsFile));
      return 0;
    }
    List<Outcome> outcomes = record ? record() : race(Plan.heats(suites, givenOptions()));
    return outcomes.stream().anyMatch(Race::isFjm2Failure) ? 1 : 0;
  }

  /** Saves after each suite, so that an interrupted command keeps those that it finished. */
  private List<Outcome> record() throws IOException, InterruptedException {
    boolean hasRuns = spec.commandLine().getParseResult().hasMatchedOption("--runs");
    Map<Suite, List<Heat>> plans = new LinkedHashMap<>();
    for (Suite suite :
        suites.isEmpty() ? List.of(Suite.values()) : suites.stream().map(Suite::named).toList()) {
      plans.put(suite, Plan.heats(List.of(suite.key()), givenOptions()));
    }
    StringJoiner options = new StringJoiner(" ");
    givenOptions().forEach((key, value) -> options.add("--" + key + " " + value));
    jvmFlags.forEach(flag -> options.add("--jvm=" + flag));
    Results.read(resultsFile); // a damaged file should show before the race, not after it
    List<Outcome> all = new ArrayList<>();
    for (Map.Entry<Suite, List<Heat>> plan : plans.entrySet()) {
      runs = hasRuns ? runs : plan.getKey().runs();
      List<Outcome> outcomes = race(plan.getValue());
      Results results = Results.read(resultsFile);
      results.put(
          plan.getKey(),
          new Results.Entry(
              ("--runs " + runs + " " + options).strip(), Machine.describe(), outcomes));
      results.write(resultsFile);
      render(Results.read(resultsFile)); // as rounded there, so that --render gives the same page
      all.addAll(outcomes);
    }
    return all;
  }

  private void render(Results results) throws IOException {
    Page.render(results, page, HOME.resolve("README.md"));
  }

  private List<Outcome> race(List<Heat> heats) throws IOException, InterruptedException {
    Path logs =
        Files.createTempDirectory(Files.createDirectories(HOME.resolve("target")), "race-logs-");
    System.err.println("Logs: " + logs);
    Launcher launcher = new Launcher(HOME, logs, jvmFlags);
    List<Outcome> outcomes = new ArrayList<>();
    int total = runs * heats.size();
    for (int trial = 1; trial <= total; trial++) {
      Heat heat = heats.get((trial - 1) % heats.size());
      long startNs = System.nanoTime();
      System.err.printf(
          "%d/%d %s, %s: ", trial, total, Report.title(heat.race()), heat.entrant().label());
      Outcome outcome = new Trial(launcher, trial, heat).run();
      System.err.printf("%s (%.0f s)%n", progress(outcome), (System.nanoTime() - startNs) / 1e9);
      outcomes.add(outcome);
    }
    System.out.printf(
        "Runs: %d, on %s.%n%n%s%n", runs, Machine.describe(), new Report(outcomes).markdown());
    return outcomes;
  }

  private Map<String, String> givenOptions() {
    Map<String, String> given = new LinkedHashMap<>();
    for (String key : planKeys) {
      String value = spec.findOption(key).getValue();
      if (value != null) {
        given.put(key, value);
      }
    }
    return given;
  }

  private static String progress(Outcome outcome) {
    StringJoiner line = new StringJoiner("; ");
    outcome
        .figures()
        .forEach((figure, value) -> line.add(Report.format(value) + " " + figure.label));
    return line.add(outcome.failure().orElse("ok")).toString();
  }

  private static boolean isFjm2Failure(Outcome outcome) {
    return outcome.failure().isPresent() && Kind.of(outcome.contender()) == Kind.FJM2;
  }
}
