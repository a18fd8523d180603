package io.fjm2.race.runner;

import io.fjm2.race.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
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
  @Parameters(paramLabel = "SUITE", description = "Any of " + Plan.SUITES + ".")
  private List<String> suites = new ArrayList<>();

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Option(names = "--no-build", description = "Race what is already built.")
  boolean noBuild; // for the script

  @Option(names = "--runs", paramLabel = "N", description = "Interleaved runs. Default: 1")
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
    command.setExecutionExceptionHandler(
        (e, line, parsed) -> {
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
    List<Heat> heats = Plan.heats(suites, givenOptions());
    Path home = Path.of(System.getProperty("race.home"));
    Path logs =
        Files.createTempDirectory(Files.createDirectories(home.resolve("target")), "race-logs-");
    System.err.println("Logs: " + logs);
    Launcher launcher = new Launcher(home, logs, jvmFlags);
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
        "Runs: %d. Cores: %d. Java %s on %s %s.%n%n%s",
        runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        System.getProperty("os.name"),
        System.getProperty("os.version"),
        new Report(outcomes).markdown());
    return outcomes.stream().anyMatch(Race::isFjm2Failure) ? 1 : 0;
  }

  private Map<String, String> givenOptions() {
    Map<String, String> given = new HashMap<>();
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
    return outcome.failure().isPresent() && outcome.heat().entrant().kind() == Entrant.Kind.FJM2;
  }
}
