package io.fjm2.race.worker;

import io.fjm2.race.Case;
import io.fjm2.race.Command;
import io.fjm2.race.Faults;
import io.fjm2.race.Pairs;
import io.fjm2.race.Role;
import io.fjm2.race.Sample;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** One process of a trial. It prints a sample once it is ready, and one after each command. */
public final class Worker {
  private Worker() {}

  /** Takes a role, a number within that role, a case, and the contender's options. */
  public static void main(String[] args) {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> Faults.record(e));
    try {
      obey(
          Parts.of(
              Role.valueOf(args[0]),
              Integer.parseInt(args[1]),
              Case.parse(args[2]),
              Pairs.parse(args[3], "&")));
    } catch (Exception | LinkageError e) {
      Faults.record(e);
      System.out.println(sample(List.of()));
    }
    System.exit(0);
  }

  private static void obey(List<Part> parts) throws Exception {
    System.out.println(sample(parts));
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Command command = Command.valueOf(line);
      for (Part part : parts) {
        if (command == Command.START) {
          part.start();
        } else if (command == Command.STOP) {
          part.stop();
        }
      }
      Sample sample = sample(parts);
      if (command == Command.WEIGH) {
        sample.put(Sample.HEAP_BYTES, Footprint.liveHeapBytes());
        for (Part part : parts) {
          part.weigh(sample);
        }
      }
      System.out.println(sample);
    }
  }

  private static Sample sample(List<Part> parts) {
    Sample sample = new Sample().put(Sample.TIME_NS, System.nanoTime());
    parts.forEach(part -> part.report(sample));
    Faults.first().ifPresent(fault -> sample.put(Sample.FAULT, fault));
    Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    return sample
        .put(Sample.CPU_MS, cpu.toMillis())
        .put(
            Sample.COMPILING_MS,
            ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
  }
}
