package io.fjm2.norm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a JVM on the tests' class path, for a test that needs a heap or an agent of its own. */
final class Jvm {
  private static final int ENDING_CHARS = 5000;

  private Jvm() {}

  /** Asserts that it succeeds, and returns the end of its output, which it keeps in the folder. */
  static String run(Path folder, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      int exitCode = process.waitFor();
      String output = Files.readString(log, ISO_8859_1);
      String ending = output.substring(Math.max(0, output.length() - ENDING_CHARS));
      assertThat(exitCode).as(ending).isZero();
      return ending;
    } finally {
      process.destroyForcibly();
    }
  }
}
