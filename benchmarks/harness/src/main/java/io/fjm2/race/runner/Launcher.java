package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Kind;
import io.fjm2.race.Pairs;
import io.fjm2.race.Role;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import io.fjm2.race.worker.OffHeap;
import io.fjm2.race.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Starts networks and workers.
 *
 * @param home the benchmarks folder
 * @param logs the folder for the workers' output
 * @param extraFlags JVM flags, in which {@code %n} stands for a name unique to the worker
 */
record Launcher(Path home, Path logs, List<String> extraFlags) {
  private static final List<String> JVM_FLAGS =
      List.of(
          "-XX:+AlwaysPreTouch", // or page faults on new heap can halve a rate for many seconds
          "--enable-native-access=ALL-UNNAMED",
          "-Djdk.net.hosts.file=/etc/hosts", // there is no name server to wait for
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");

  /** As in its systemd unit. */
  private static final List<String> FJM2D_FLAGS = List.of("-Xms64m", "-Xmx64m", "-XX:+UseSerialGC");

  /**
   * The optimising compilers of so many JVMs would take the cores, where the link is to be the
   * limit.
   */
  private static final List<String> CROWD_FLAGS =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private static final int CROWD = 16;

  Network network(int hosts, boolean wan) throws IOException {
    return new Network(home.resolve("testnet"), hosts, wan);
  }

  Remote worker(Network network, int host, int trial, Heat heat, Role role, int number)
      throws IOException {
    Entrant entrant = heat.entrant();
    String name = role.name().toLowerCase(Locale.ROOT) + "-h" + host;
    String uniqueName = trial + "-" + entrant.module() + "-" + name;
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    String heapMib = role == Role.BROKER ? Setting.HEAP.standard() : heat.race().text(Setting.HEAP);
    command.addAll(List.of("-Xms" + heapMib + "m", "-Xmx" + heapMib + "m"));
    command.addAll(JVM_FLAGS);
    command.addAll(List.of("-Drace.data=" + data(), "-Djava.library.path=" + data()));
    command.addAll(entrant.jvmFlags());
    if (Workload.of(heat.race()) == Workload.IDLE) {
      command.add(OffHeap.JVM_FLAG);
    }
    if (heat.race().has(Setting.LINK) && isCrowd(heat.race())) {
      command.addAll(CROWD_FLAGS);
    }
    if (heat.race().has(Setting.WAN)) {
      command.addAll(Wan.jvmFlags(heat.race(), host));
    }
    if (role == Role.BROKER && entrant.kind() == Kind.FJM2 && heat.race().has(Setting.WAN)) {
      command.addAll(FJM2D_FLAGS);
    }
    extraFlags.forEach(flag -> command.add(flag.replace("%n", uniqueName)));
    command.addAll(List.of("-cp", classPath(entrant, heat.race()), Worker.class.getName()));
    command.addAll(List.of(role.name(), Integer.toString(number), heat.race().toString()));
    command.add(Pairs.format(entrant.optionsFor(heat.race()), "&"));
    return new Remote(name, network.on(host, command), logs.resolve(uniqueName + ".log"));
  }

  private static boolean isCrowd(Case race) {
    return !Workload.of(race).isSimulated()
        && race.number(Setting.PUBLISHERS) + race.number(Setting.SUBSCRIBERS) > CROWD;
  }

  /** Removes what a broker or store has kept on disk. */
  void deleteData() throws IOException {
    if (Files.exists(data())) {
      try (Stream<Path> files = Files.walk(data())) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private Path data() {
    return logs.resolve("data");
  }

  private String classPath(Entrant entrant, Case race) throws IOException {
    Path target = home.resolve(entrant.folder(race)).resolve("target");
    Path dependencies = target.resolve("classpath.txt");
    if (!Files.exists(dependencies)) {
      throw new IOException(entrant.module() + " is not built yet: leave out --no-build.");
    }
    return target.resolve("classes")
        + ":"
        + Files.readString(dependencies).strip()
        + (entrant.module().equals("openmq") ? ":" + target.resolve("mq/lib/imqbroker.jar") : "");
  }
}
