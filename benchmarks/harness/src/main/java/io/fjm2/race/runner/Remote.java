package io.fjm2.race.runner;

import io.fjm2.race.Command;
import io.fjm2.race.Sample;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A worker's process, seen from the runner. All that it prints is kept in a log. */
final class Remote {
  private static final Duration EXIT_LIMIT = Duration.ofSeconds(10);

  private final String name;
  private final Process process;
  private final PrintStream commands;
  private final BlockingQueue<Sample> samples = new LinkedBlockingQueue<>();

  Remote(String name, List<String> commandLine, Path log) throws IOException {
    this.name = name;
    process = new ProcessBuilder(commandLine).redirectErrorStream(true).start();
    commands = new PrintStream(process.getOutputStream(), true, StandardCharsets.UTF_8);
    new Thread(() -> read(log), name).start();
  }

  private void read(Path logFile) {
    String end = "exited";
    try (PrintStream log =
        new PrintStream(Files.newOutputStream(logFile), true, StandardCharsets.UTF_8)) {
      for (String line; (line = process.inputReader().readLine()) != null; ) {
        log.println(line);
        int mark = line.indexOf(Sample.MARK);
        if (mark >= 0) {
          samples.add(Sample.parse(line.substring(mark)));
        }
      }
    } catch (IOException e) {
      end = e.toString();
    }
    samples.add(new Sample().put(Sample.FAULT, end));
  }

  void send(Command command) {
    commands.println(command);
  }

  /** Returns the next sample, if it comes in time and reports no fault. */
  Sample await(Duration limit) throws TrialFailure, InterruptedException {
    Sample sample = samples.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
    if (sample == null) {
      throw new TrialFailure(name + ": no answer in " + limit.toSeconds() + " s");
    }
    if (sample.has(Sample.FAULT)) {
      throw new TrialFailure(name + ": " + sample.text(Sample.FAULT).orElseThrow());
    }
    return sample;
  }

  /** Asks it to exit, which lets a profiler write its file. */
  void dismiss() {
    commands.close();
  }

  void awaitExit() throws InterruptedException {
    if (!process.waitFor(EXIT_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
      process.destroyForcibly().waitFor();
    }
  }
}
