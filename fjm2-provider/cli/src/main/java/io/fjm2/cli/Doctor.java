package io.fjm2.cli;

import io.fjm2.api.Fjm2Url;
import io.fjm2.cli.doctor.Checkup;
import io.fjm2.cli.doctor.Finding;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description =
        "Checks this host, and its paths to the nodes and doctors that are running in the domain."
            + " Exits with 1 if it finds a problem.")
final class Doctor implements Callable<Integer> {
  private static final long MAX_SECONDS = 86_400;

  @Mixin private final UrlOption url = new UrlOption();

  @Option(
      names = "--peer",
      paramLabel = "HOST",
      split = ",",
      description = "A host that must be heard from: a node or a doctor is running there.")
  private List<InetAddress> expected = new ArrayList<>();

  @Option(
      names = "--seconds",
      paramLabel = "N",
      converter = NonNegative.class,
      description = "How long to listen at least. Default: 2, or 3 if nobody is heard.")
  private long seconds;

  @Override
  public Integer call() throws IOException {
    Fjm2Url domain;
    try {
      domain = Fjm2Url.parse(url.text);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
    List<Finding> findings =
        Checkup.run(domain, expected, Duration.ofSeconds(Math.min(seconds, MAX_SECONDS)));
    findings.forEach(System.out::println);
    return findings.stream().anyMatch(Finding::isProblem) ? ExitCode.SOFTWARE : ExitCode.OK;
  }
}
