package io.fjm2.system.wan;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.norm.seal.SharedKey;
import io.fjm2.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Some hosts, with the gateways and applications on them, which end with it. */
final class Sites implements AutoCloseable {
  static final Path DAEMON_JAR =
      Path.of(System.getProperty("fjm2.root"), "fjm2-tunnel/target/fjm2d.jar").normalize();

  final Path keyFile;

  private final Hosts hosts;
  private final List<Child> children = new ArrayList<>();

  Sites(Hosts hosts, Path folder) throws IOException {
    this.hosts = hosts;
    keyFile = Files.writeString(folder.resolve("wan.key"), SharedKey.generate());
  }

  /** Returns the command line of the packaged daemon, in the heap that it is promised to fit. */
  static List<String> daemon(String... arguments) {
    return Child.java(
        Stream.concat(Stream.of("-Xmx64m", "-jar", DAEMON_JAR.toString()), Stream.of(arguments))
            .toArray(String[]::new));
  }

  /** Returns the URL of the LAN of a site: a, b or c. */
  static String lan(char site) {
    return "fjm2://239.255.70.2?interface=10.77." + (site - 'a' + 1) + ".0/24";
  }

  Child start(String host, List<String> command) throws IOException {
    children.add(hosts.on(host, command));
    return children.get(children.size() - 1);
  }

  Child gateway(char site, String... more) throws IOException {
    return start("g" + site, gatewayCommand(site, more));
  }

  /** For bulk data: without the optimising compiler, the JDK's AES-GCM is twenty times slower. */
  Child optimisedGateway(char site, String... more) throws IOException {
    List<String> command = new ArrayList<>(gatewayCommand(site, more));
    command.remove(Child.QUICK_COMPILER);
    return start("g" + site, command);
  }

  private List<String> gatewayCommand(char site, String... more) {
    Stream<String> usual =
        Stream.of(
            "--lan",
            lan(site),
            "--listen",
            "0.0.0.0:17003",
            "--key-file",
            keyFile.toString(),
            "--name",
            "site-" + site);
    return daemon(Stream.concat(usual, Stream.of(more)).toArray(String[]::new));
  }

  Application application(String host) throws IOException {
    return application(host, lan(host.charAt(0)));
  }

  Application application(String host, String url) throws IOException {
    return new Application(start(host, Child.java(Station.class, url, host)));
  }

  /** Runs a shell script on a host, where {@code $0} is testnet, and returns what it printed. */
  String run(String host, String script) throws IOException, InterruptedException {
    return start(host, List.of("sh", "-ec", script, System.getProperty("fjm2.testnet")))
        .awaitSuccess()
        .out()
        .strip();
  }

  @Override
  public void close() {
    children.forEach(Child::close);
    hosts.close();
  }

  /** A running {@link Station}. */
  static final class Application {
    final Child process;
    private int commands;

    Application(Child process) {
      this.process = process;
    }

    /** Gives a command, and returns its answer. */
    String ask(String command) throws IOException {
      String mark = "answer " + ++commands + ": ";
      process.tell(command);
      String all = process.awaitText("end " + commands + ".").out();
      assertThat(all).doesNotContain("WRONG");
      return all.substring(all.indexOf(mark) + mark.length()).lines().findFirst().orElse("");
    }
  }
}
