package io.fjm2.api.admin;

import io.fjm2.api.LogText;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Counts what was refused, and logs each reason at most once in ten seconds, so that a stranger
 * cannot fill the disk. Thread-safe.
 */
public final class Refusals<R extends Enum<R>> {
  private static final Duration QUIET = Duration.ofSeconds(10);

  private final Map<R, Long> counts;
  private final Map<R, Long> loggedAtNs;
  private final Consumer<String> log;

  public Refusals(Class<R> reasons, Consumer<String> log) {
    this.log = log;
    counts = new EnumMap<>(reasons);
    loggedAtNs = new EnumMap<>(reasons);
    for (R reason : reasons.getEnumConstants()) {
      counts.put(reason, 0L);
    }
  }

  public synchronized void add(R reason, String from, String explanation) {
    long count = counts.merge(reason, 1L, Long::sum);
    long nowNs = System.nanoTime();
    Long lastNs = loggedAtNs.get(reason);
    if (lastNs == null || nowNs - lastNs >= QUIET.toNanos()) {
      loggedAtNs.put(reason, nowNs);
      log.accept(
          LogText.printable(
              "Refused %s from %s (%d so far): %s"
                  .formatted(label(reason), from, count, explanation)));
    }
  }

  /** Returns every reason's count, under its name in lower case. */
  public synchronized Map<String, Long> counts() {
    Map<String, Long> named = new LinkedHashMap<>();
    counts.forEach((reason, count) -> named.put(label(reason), count));
    return named;
  }

  private String label(R reason) {
    return reason.name().toLowerCase(Locale.ROOT);
  }
}
