package io.fjm2.admin.directory;

import io.fjm2.api.admin.Lease.Order;
import io.fjm2.api.admin.LinkReport.Transport;
import io.fjm2.api.admin.TopicReport.Direction;
import java.util.List;
import java.util.Map;

/** Snapshots of the directory. The JSON API gives them as they are, so their names are public. */
public final class Views {
  private Views() {}

  /** Where a daemon stands. The last two are kept for a while, so that an operator sees them. */
  public enum State {
    RUNNING,
    PAUSED,
    /** Its lease has run out. */
    LOST,
    /** It has deregistered. */
    STOPPED;

    public boolean isLive() {
      return this == RUNNING || this == PAUSED;
    }
  }

  /** One run of a daemon. Its id is the run id in hexadecimal. */
  public record DaemonView(
      String id,
      String name,
      State state,
      Order order,
      String lanUrl,
      List<String> addresses,
      double silentSeconds,
      long uptimeSeconds,
      long heapUsedBytes,
      long heapMaxBytes,
      double cpuSeconds,
      double cpuCores,
      Map<String, Long> refusals,
      List<LinkView> links) {}

  /** One end of a link. */
  public record LinkView(
      String peerId,
      String peerName,
      String peerAddress,
      Transport transport,
      boolean up,
      int datagramBytes,
      double roundTripSeconds,
      double lossRatio,
      long packetsSent,
      long packetsRepaired,
      Flow sent,
      Flow received) {}

  /** Running totals, and the rates between the last two samples. */
  public record Flow(long bytes, long messages, double bytesPerSecond, double messagesPerSecond) {}

  /** One topic in one direction of a link. */
  public record TopicView(String name, Direction direction, Flow flow) {}

  /** A daemon with its last five minutes. */
  public record DaemonDetail(DaemonView daemon, Map<String, float[]> history) {}

  /** One end of a link with its last five minutes. */
  public record LinkDetail(LinkView link, List<TopicView> topics, Map<String, float[]> history) {}
}
