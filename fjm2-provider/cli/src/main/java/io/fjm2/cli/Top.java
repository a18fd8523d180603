package io.fjm2.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Monitor;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "top",
    description = "Shows the domain's nodes, topics, rates, repairs and slow consumers, live.")
final class Top implements Callable<Integer> {
  private static final String CLEAR_SCREEN = "\033[H\033[J";

  @Mixin private final UrlOption url = new UrlOption();

  @Option(
      names = {"-n", "--count"},
      paramLabel = "N",
      converter = NonNegative.class,
      description = "Exit after this many views.")
  private long count = Long.MAX_VALUE;

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      converter = NonNegative.class,
      description = "Between views, at least 1. Default: ${DEFAULT-VALUE}.")
  private long intervalSeconds = 1;

  @Option(names = "--json", description = "Write each view as one line of JSON.")
  private boolean json;

  @Override
  public Integer call() throws BusException, IOException, InterruptedException {
    Fjm2Url domain;
    try {
      domain = Fjm2Url.parse(url.text);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    // System.out would hide a failed write, and so a closed pipe would never end the command.
    try (Monitor monitor = new Monitor(domain);
        OutputStream out = new FileOutputStream(FileDescriptor.out)) {
      Runtime.getRuntime().addShutdownHook(new Thread(monitor::close));
      Rates last = Rates.first(monitor.survey(), System.nanoTime());
      for (long shown = 0; shown < count; shown++) {
        TimeUnit.SECONDS.sleep(Math.max(1, intervalSeconds));
        last = last.next(monitor.survey(), System.nanoTime());
        String view =
            json
                ? TopViews.json(last)
                : (Ansi.AUTO.enabled() ? CLEAR_SCREEN : "") + TopViews.text(domain, last);
        out.write((view + "\n").getBytes(UTF_8));
      }
    }
    return 0;
  }
}
