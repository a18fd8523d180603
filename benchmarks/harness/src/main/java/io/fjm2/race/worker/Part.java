package io.fjm2.race.worker;

import io.fjm2.race.Faults;
import io.fjm2.race.Sample;
import java.util.function.Consumer;

/** One activity of a worker. */
interface Part {
  /** Work for a thread of its own. */
  interface Task {
    void run() throws Exception;
  }

  default void start() throws Exception {}

  default void stop() {}

  default void report(Sample sample) {}

  /** Adds what is known only after a full collection. */
  default void weigh(Sample sample) throws Exception {}

  static Part reporting(Consumer<Sample> reporter) {
    return new Part() {
      @Override
      public void report(Sample sample) {
        reporter.accept(sample);
      }
    };
  }

  static Thread spawn(String name, Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (Exception e) {
                Faults.record(e);
              }
            },
            "race-" + name);
    thread.start();
    return thread;
  }
}
