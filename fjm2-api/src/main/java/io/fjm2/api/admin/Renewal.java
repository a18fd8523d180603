package io.fjm2.api.admin;

import java.util.Objects;

/**
 * Registers a daemon or renews its lease. The two are one request, so an admin that has restarted
 * needs nothing else.
 *
 * @param number rises with each renewal of a run
 * @param uptimeMillis when the report was taken, so that rates do not depend on the network's delay
 * @param announcementPort where the daemon listens for an {@link Announcement}
 */
public record Renewal(long number, long uptimeMillis, int announcementPort, DaemonReport report) {
  public Renewal {
    Objects.requireNonNull(report, "report");
  }
}
