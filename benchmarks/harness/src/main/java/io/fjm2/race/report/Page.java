package io.fjm2.race.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Rewrites the blocks of a Markdown page, each from {@code <!-- race:NAME -->} to {@code <!-- /race
 * -->}, and leaves all other text alone. A block that the page lacks is added at its end.
 */
public final class Page {
  private static final Pattern BLOCK =
      Pattern.compile("<!-- race:(\\S+) -->(.*?)(<!-- /race -->|\\z)", Pattern.DOTALL);
  private static final String CHARTS = "charts";

  private Page() {}

  private static String method(String machines) {
    return """
    ## Method

    Measured on %s.
    Each process is a new JVM on its own host of a virtual LAN, and all share those cores. Runs are interleaved.
    FJM2 has its defaults and is driven through the JMS API. Count, order and every byte are checked.

    A figure is the median of the runs, and ± is half their range. Compare only within a table. A rival is a peer or
    a broker. The virtual switch has no speed limit, and unless a case has `wire`, `loss`, `rate` or `link` it passes a
    GSO or TSO burst in one piece. Both flatter the epoll transport most.

    `benchmarks/race --record` repeats it all, and [benchmarks/README.md](../benchmarks/README.md) has the details.
    """
        .formatted(machines);
  }

  /**
   * Writes the page, and its charts in a folder beside it.
   *
   * @param readme the benchmarks' manual, whose table of the contenders' settings is repeated
   */
  public static void render(Results results, Path page, Path readme) throws IOException {
    Map<String, String> blocks = new LinkedHashMap<>();
    String machines =
        results.entries().values().stream()
            .map(Results.Entry::machine)
            .distinct()
            .collect(Collectors.joining(", and on "));
    blocks.put("method", machines.isEmpty() ? "" : method(machines));
    blocks.put("targets", Targets.markdown(results));
    blocks.put("losses", Targets.losses(results));
    for (Suite suite : Suite.values()) {
      Results.Entry entry = results.entries().get(suite);
      blocks.put(suite.key(), entry == null ? "" : section(suite, entry));
    }
    blocks.put("settings", machines.isEmpty() ? "" : settings(readme));
    Files.writeString(page, fill(Files.exists(page) ? Files.readString(page) : "", blocks));
    for (Suite suite : Suite.values()) {
      Path chart = page.resolveSibling(chart(suite));
      if (suite.charted.isEmpty() || !results.entries().containsKey(suite)) {
        Files.deleteIfExists(chart);
      } else {
        Files.createDirectories(page.resolveSibling(CHARTS));
        Files.writeString(chart, Chart.svg(results.standings(suite), suite.charted));
      }
    }
  }

  private static String chart(Suite suite) {
    return CHARTS + "/" + suite.key() + ".svg";
  }

  private static String section(Suite suite, Results.Entry entry) {
    Standings standings = new Standings(entry.outcomes());
    String command = ("benchmarks/race --record " + suite.key() + " " + entry.options()).strip();
    return "## "
        + suite.title
        + "\n\n"
        + suite.introduction
        + "\nFrom `"
        + command
        + "`.\n\n"
        + (suite.charted.isEmpty() ? "" : "![The table below, as bars](" + chart(suite) + ")\n\n")
        + new Table(standings).markdown()
        + (suite == Suite.MENTH ? Menth.markdown(standings) : "");
  }

  private static String settings(Path readme) throws IOException {
    List<String> table =
        Files.readAllLines(readme).stream()
            .dropWhile(line -> !line.startsWith("| name | settings |"))
            .takeWhile(line -> line.startsWith("|"))
            .toList();
    if (table.isEmpty()) {
      throw new IOException(readme + " must have a table that starts with | name | settings |.");
    }
    return "## The contenders' settings\n\n" + String.join("\n", table) + "\n";
  }

  static String fill(String page, Map<String, String> blocks) {
    Set<String> unplaced = new LinkedHashSet<>(blocks.keySet());
    StringBuilder filled = new StringBuilder();
    Matcher block = BLOCK.matcher(page);
    while (block.find()) {
      String name = block.group(1);
      if (!blocks.containsKey(name)) {
        throw new IllegalArgumentException(
            "The page has race:" + name + ": expected one of " + blocks.keySet() + ".");
      }
      if (block.group(3).isEmpty() || block.group(2).contains("<!-- race:")) {
        throw new IllegalArgumentException("End the page's race:" + name + " with <!-- /race -->.");
      }
      unplaced.remove(name);
      block.appendReplacement(filled, Matcher.quoteReplacement(marked(name, blocks.get(name))));
    }
    block.appendTail(filled);
    blocks.forEach((name, text) -> {
      if (unplaced.contains(name) && !text.isEmpty()) {
        filled.append('\n').append(marked(name, text)).append('\n');
      }
    });
    return filled.toString();
  }

  private static String marked(String name, String text) {
    return "<!-- race:" + name + " -->\n" + (text.isEmpty() ? "" : text + "\n") + "<!-- /race -->";
  }
}
