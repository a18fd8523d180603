package io.fjm2.system.soak;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.management.UnixOperatingSystemMXBean;
import io.fjm2.race.worker.OffHeap;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Executors;
import javax.management.JMException;

/** Runs another program, and logs what the JVM holds meanwhile. */
public final class Probed {
  static final int INTERVAL_SECONDS = 10;

  private Probed() {}

  /** Takes FOLDER LIFE MAIN-CLASS and that class's arguments. */
  public static void main(String[] arguments) throws Exception {
    Log log = new Log(Path.of(arguments[0]), arguments[1]);
    log.write(Entry.Kind.STARTED, ProcessHandle.current().pid());
    Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread thread = new Thread(task, "probe");
              thread.setDaemon(true);
              return thread;
            })
        .scheduleWithFixedDelay(() -> weigh(log), INTERVAL_SECONDS, INTERVAL_SECONDS, SECONDS);
    Class.forName(arguments[2])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 3, arguments.length));
  }

  private static void weigh(Log log) {
    System.gc();
    log.write(
        Entry.Kind.USAGE,
        ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getCollectionUsage() != null)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum()
            >> 10,
        offHeapBytes() >> 10,
        ManagementFactory.getThreadMXBean().getThreadCount(),
        ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
            .getOpenFileDescriptorCount());
  }

  private static long offHeapBytes() {
    try {
      return OffHeap.bytes();
    } catch (JMException e) {
      throw new IllegalStateException(e);
    }
  }
}
