package io.fjm2.api.admin;

import java.util.List;
import java.util.Objects;

/**
 * One end's view of a link. Totals run from the link's start.
 *
 * @param packetsRepaired how many of the packets sent were repairs, which measures loss
 * @param topics the busiest first
 */
public record LinkReport(
    long peerRunId,
    String peerName,
    String peerAddress,
    Transport transport,
    boolean up,
    int datagramBytes,
    long bytesSent,
    long bytesReceived,
    long messagesSent,
    long messagesReceived,
    long packetsSent,
    long packetsRepaired,
    long roundTripMicros,
    List<TopicReport> topics) {

  /** What carries a link. */
  public enum Transport {
    UDP,
    TCP
  }

  public LinkReport {
    peerName = Exchange.clip(peerName);
    peerAddress = Exchange.clip(peerAddress);
    Objects.requireNonNull(transport, "transport");
    topics = Exchange.clip(topics, Exchange.MAX_TOPICS);
  }

  public LinkReport withTopicsCutTo(int count) {
    return new LinkReport(
        peerRunId,
        peerName,
        peerAddress,
        transport,
        up,
        datagramBytes,
        bytesSent,
        bytesReceived,
        messagesSent,
        messagesReceived,
        packetsSent,
        packetsRepaired,
        roundTripMicros,
        Exchange.clip(topics, count));
  }
}
