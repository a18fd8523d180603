package io.fjm2.race;

/** What a worker does. */
public enum Role {
  /** A broker, or across a WAN a gateway. */
  BROKER,
  DELAY_LINE,
  SUBSCRIBER,
  /** Sends as fast as it is let. */
  PUBLISHER,
  /** Sends at the case's pace, with its time-to-live. */
  PACED_PUBLISHER,
  /** Takes a second over each message. */
  SLOW_SUBSCRIBER,
  /** Sends bulk at priority 0 as fast as it is let, and paced messages at priority 9. */
  PRIORITY_PUBLISHER,
  PRIORITY_SUBSCRIBER,
  /** Sends at the case's pace, and stamps each message with the time that was planned. */
  TIMED_PUBLISHER,
  TIMED_SUBSCRIBER,
  /** Sends a few messages, and then nothing. */
  BRIEF_PUBLISHER,
  /** Times its own first connection, first round trip and later connections. */
  NEWCOMER,
  /** Publishes to a subscriber in its own process. */
  BOTH_ENDS,
  /** Runs a whole experiment of the contender's, and reports its figures. */
  EXPERIMENTER,
  DATAGRAM_SOURCE,
  DATAGRAM_SINK,
  PING,
  ECHO,
  TCP_SOURCE,
  /** A subscriber that also takes the TCP flow, so that both pass one bottleneck. */
  TCP_SINK
}
