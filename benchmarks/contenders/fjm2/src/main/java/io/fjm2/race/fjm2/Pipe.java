package io.fjm2.race.fjm2;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Sends a large file through the commands {@code pub} and {@code sub}. */
final class Pipe {
  private static final int BYTES = 200_000_000;
  private static final int LIMIT_SECONDS = 60;

  private Pipe() {}

  static double linesPerSecond(String url, int size, Path folder)
      throws IOException, InterruptedException {
    int lines = BYTES / size;
    Path input = folder.resolve("input.txt");
    Path output = folder.resolve("output.txt");
    try (BufferedWriter writer = Files.newBufferedWriter(input)) {
      for (int i = 0; i < lines; i++) {
        String number = Integer.toString(i);
        writer.append(number).append("x".repeat(size - number.length())).append('\n');
      }
    }
    Process sub = command("sub", url, "--count=" + lines).redirectOutput(output.toFile()).start();
    try {
      awaitReady(sub.errorReader());
      long startNs = System.nanoTime();
      finish("pub", command("pub", url).inheritIO().redirectInput(input.toFile()).start());
      finish("sub", sub);
      double seconds = (System.nanoTime() - startNs) / 1e9;
      if (Files.mismatch(input, output) >= 0) {
        throw new IOException("sub's output differs from pub's input");
      }
      return lines / seconds;
    } finally {
      sub.destroyForcibly();
    }
  }

  private static ProcessBuilder command(String name, String url, String... options) {
    List<String> line = new ArrayList<>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), "io.fjm2.cli.Main"));
    line.addAll(List.of(name, "race.lines", "--url=" + url));
    line.addAll(List.of(options));
    return new ProcessBuilder(line);
  }

  private static void awaitReady(BufferedReader errors) throws IOException {
    for (String line; (line = errors.readLine()) != null; ) {
      if (line.equals("ready")) {
        return;
      }
      System.out.println(line);
    }
    throw new IOException("sub ended before it was ready");
  }

  private static void finish(String name, Process process)
      throws IOException, InterruptedException {
    if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
      process.destroyForcibly();
      throw new IOException(name + " took over " + LIMIT_SECONDS + " s");
    }
    if (process.exitValue() != 0) {
      throw new IOException(name + " exited with " + process.exitValue());
    }
  }
}
