package io.fjm2.api.admin;

import java.time.Duration;
import java.util.List;

/** The paths, times and limits on which fjm2d and the admin agree. */
public final class Exchange {
  /**
   * Followed by a run id in hexadecimal, this is a daemon's own resource. POST takes a {@link
   * Renewal} and gives a {@link Lease}, GET gives a {@link PeerList}, and DELETE deregisters.
   */
  public static final String PATH = "/directory/v1/";

  public static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(1);
  public static final int MAX_RENEWAL_BYTES = 512 * 1024;
  public static final int MAX_DAEMONS = 64;
  static final int MAX_LINKS = 128;
  public static final int MAX_TOPICS = 50;
  static final int MAX_COUNTERS = 32;
  private static final int MAX_CODE_POINTS = 255;

  private Exchange() {}

  /** Cuts rather than refuses: a long name must not cost a daemon its lease. */
  static String clip(String text) {
    return text.codePointCount(0, text.length()) <= MAX_CODE_POINTS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_CODE_POINTS - 1)) + "…";
  }

  static <T> List<T> clip(List<T> list, int limit) {
    return List.copyOf(list.subList(0, Math.min(limit, list.size())));
  }
}
