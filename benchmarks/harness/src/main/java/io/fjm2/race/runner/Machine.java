package io.fjm2.race.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Describes the machine that races. */
final class Machine {
  private Machine() {}

  static String describe() throws IOException {
    List<String> cpu = Files.readAllLines(Path.of("/proc/cpuinfo"));
    String model =
        cpu.stream()
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.substring(line.indexOf(':') + 1).strip())
            .findFirst()
            .orElse(System.getProperty("os.arch"));
    boolean virtual = cpu.stream().anyMatch(line -> line.contains(" hypervisor"));
    return "%d %scores (%s) with Linux %s and Java %s"
        .formatted(
            Runtime.getRuntime().availableProcessors(),
            virtual ? "virtual " : "",
            model,
            System.getProperty("os.version").replaceFirst("(\\d+\\.\\d+).*", "$1"),
            System.getProperty("java.version"));
  }
}
