package io.fjm2.system.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.admin.TomcatProcess;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.race.worker.OffHeap;
import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The packaged admin, gateways and store, and the participants: one process on each host. */
final class Fleet implements AutoCloseable {
  static final String ADMIN = "admin";
  static final String STORE = "a2";
  static final List<String> GATEWAYS = List.of("ga", "gb", "gc");

  private static final Duration RECOVERY = Duration.ofMinutes(3);
  private static final Path ROOT = Path.of(System.getProperty("fjm2.root"));
  private static final String ADMIN_HOST = "10.77.0.100";

  private record Life(String name, Child process) {}

  final Lan network = Lan.wan();
  final Log log;

  private final Path folder;
  private final Path key;
  private final Path token;
  private final Map<String, Life> running = new LinkedHashMap<>();
  private final Map<String, Integer> starts = new HashMap<>();
  private int commands;

  Fleet(Path folder) throws IOException {
    this.folder = folder;
    log = new Log(folder, "soak");
    key = Files.writeString(folder.resolve("wan.key"), SharedKey.generate());
    token = Files.writeString(folder.resolve("admin.token"), SharedKey.generate());
  }

  /** Starts everything. The durable subscriptions are there before anything is sent. */
  void start() throws IOException {
    for (List<String> group : List.of(List.of(ADMIN, STORE), GATEWAYS, Participant.HOSTS)) {
      for (String host : group) {
        launch(host);
      }
      group.forEach(this::awaitReady);
    }
    tellAll("subscribe");
    tellAll("publish");
  }

  Child process(String host) {
    return running.get(host).process();
  }

  /** Ends a host's process: by kill -9, or as its operator would. */
  void end(String host, boolean gently) throws IOException, InterruptedException {
    Child process = process(host);
    if (!gently) {
      process.kill();
    } else if (Participant.HOSTS.contains(host)) {
      tell(host, "finish");
      process.input(new byte[0]).awaitSuccess();
    } else {
      ProcessHandle.of(process.pid()).ifPresent(ProcessHandle::destroy);
      process.awaitExit();
    }
    log.write(Entry.Kind.KILLED, running.get(host).name());
    keepOutput(running.remove(host));
  }

  void restart(String host) throws IOException {
    launch(host);
    awaitReady(host);
    if (Participant.HOSTS.contains(host)) {
      tell(host, "subscribe");
      tell(host, "publish");
    }
  }

  /** Waits until every participant has heard from every other, by the store, from now on. */
  void awaitRecovery() throws IOException {
    running.forEach((host, life) ->
        assertThat(life.process().isAlive())
            .as("%s runs, after %s", life.name(), life.process().err())
            .isTrue());
    String hear = "hear " + Entry.nowMs();
    for (String host : Participant.HOSTS) {
      process(host).awaitText(give(host, hear), RECOVERY);
    }
  }

  void tell(String host, String command) throws IOException {
    process(host).awaitText(give(host, command));
  }

  /** Gives a command, and returns what the participant will print once it is done. */
  private String give(String host, String command) throws IOException {
    String line = command + " " + ++commands;
    process(host).tell(line);
    return "done: " + line + ".";
  }

  void tellAll(String command) throws IOException {
    for (String host : Participant.HOSTS) {
      tell(host, command);
    }
  }

  @Override
  public void close() throws IOException {
    running.values().forEach(life -> life.process().close());
    network.close();
    for (Life life : running.values()) {
      keepOutput(life);
    }
  }

  private void keepOutput(Life life) throws IOException {
    Files.writeString(folder.resolve(life.name() + ".txt"), life.process().err());
  }

  private void awaitReady(String host) {
    if (!Participant.HOSTS.contains(host)) {
      process(host)
          .awaitText(host.equals(ADMIN) ? "serving on" : host.equals(STORE) ? "ready" : "link up");
    }
  }

  private void launch(String host) throws IOException {
    String life = host + "." + starts.merge(host, 1, Integer::sum);
    List<String> program = program(host, life);
    List<String> command =
        new ArrayList<>(
            Child.java(
                host.equals(STORE) ? "-Xmx128m" : "-Xmx64m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:MarkSweepDeadRatio=0", // or a full collection leaves up to 5% of dead objects
                OffHeap.JVM_FLAG,
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-cp",
                ROOT.resolve("benchmarks/system-tests/target/test-classes")
                    + File.pathSeparator
                    + ROOT.resolve("benchmarks/harness/target/classes")
                    + File.pathSeparator
                    + program.get(0),
                Probed.class.getName(),
                folder.toString(),
                life));
    command.addAll(program.subList(1, program.size()));
    running.put(host, new Life(life, network.on(host, command)));
  }

  /** Returns the class path, the main class and its arguments. */
  private List<String> program(String host, String life) {
    String tools = ROOT.resolve("fjm2-provider/cli/target/fjm2.jar").toString();
    if (host.equals(ADMIN)) {
      return TomcatProcess.program(
          ROOT.resolve("fjm2-admin/target/fjm2-admin.war"),
          ADMIN_HOST,
          8080,
          folder.resolve("tomcat"),
          "tokenFile=" + token,
          "passwordFile=" + key);
    }
    if (host.equals(STORE)) {
      String journal = folder.resolve("store").toString();
      return List.of(tools, "io.fjm2.cli.Main", "store", journal, "--url=" + url(host));
    }
    if (GATEWAYS.contains(host)) {
      return List.of(
          ROOT.resolve("fjm2-tunnel/target/fjm2d.jar").toString(),
          "io.fjm2.tunnel.Main",
          "--lan=" + url(host),
          "--name=" + host,
          "--key-file=" + key,
          "--admin=http://" + ADMIN_HOST + ":8080" + TomcatProcess.CONTEXT,
          "--admin-token-file=" + token);
    }
    String impatient = url(host) + "&sendTimeout=5s&maxBacklog=1MiB";
    return List.of(tools, Participant.class.getName(), folder.toString(), life, impatient);
  }

  /** Site b runs on NIO. */
  private static String url(String host) {
    return "fjm2://239.255.70.2?durable=true&interface=eth0&transport="
        + (host.contains("b") ? "nio" : "auto");
  }
}
