package io.fjm2.norm.drive;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.LogText;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;

/**
 * Logs warnings, but each kind seldom and all kinds together within a limit. Safe for any thread.
 */
public final class ThrottledLog {
  private static final long PERIOD_NS = SECONDS.toNanos(10);
  private static final int MAX_LINES_A_PERIOD = 50;

  private final Logger log;
  private final Set<String> logged = new HashSet<>();
  private long periodStartNs = System.nanoTime();
  private long suppressed;

  public ThrottledLog(Logger log) {
    this.log = log;
  }

  public synchronized void warn(String kind, String text) {
    if (System.nanoTime() - periodStartNs > PERIOD_NS) {
      periodStartNs = System.nanoTime();
      logged.clear();
    }
    if (logged.size() >= MAX_LINES_A_PERIOD || !logged.add(kind)) {
      suppressed++;
      return;
    }
    String note =
        suppressed == 0
            ? ""
            : " (" + suppressed + " repeated warnings were left out before this one)";
    suppressed = 0;
    log.warn("{}{}", LogText.printable(text), note);
  }
}
