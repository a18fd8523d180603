package io.fjm2.api;

/** Everything that a node counts. */
public enum Counter {
  /** Segments sent for the first time. */
  DATA_SENT,
  /** Segments sent again. */
  REPAIRS_SENT,
  /** Parity segments sent, on request or ahead of loss. */
  PARITY_SENT,
  NACKS_SENT,
  /** NACKs not sent because another receiver had asked for the same. */
  NACKS_SUPPRESSED,
  ACKS_SENT,
  FLUSHES_SENT,
  PROBES_SENT,
  SQUELCHES_SENT,
  /** Datagrams that the kernel would not take; repair covers them. */
  SEND_ERRORS,
  /** Datagrams that were truncated, malformed or not NORM. */
  INVALID_DATAGRAMS,
  /** Well-formed datagrams from outside the domain, or of a version or kind that we do not use. */
  FOREIGN_DATAGRAMS,
  /** Datagrams that were sealed with another key or none, or were altered on the way. */
  UNAUTHENTIC_DATAGRAMS,
  /** Authentic datagrams that had been seen before, or were too old to tell. */
  REPLAYED_DATAGRAMS,
  /** Authentic datagrams of a sender that has yet to prove that it is live. */
  UNPROVEN_DATAGRAMS,
  /** Times that the network interface went down or lost its address. */
  LINK_DOWNS,
  /** Times that the sockets were opened again after that. */
  LINK_UPS,
  DUPLICATE_SEGMENTS,
  /** Segments too far ahead, or over the memory limit, to keep; they are requested again. */
  OVERFLOW_SEGMENTS,
  /** Segments rebuilt from parity. */
  RECOVERED_SEGMENTS,
  /** Senders, peers and subscriptions ignored because their table was full. */
  TABLE_OVERFLOWS,
  /** Records in a stream that could not be read. */
  INVALID_RECORDS,
  EVICTIONS,
  LOSS_EVENTS,
  /** The sum of the counts of those loss events that have one. */
  LOST_MESSAGES,
  /** Loss events that a listener was too slow to be told of. */
  UNDELIVERED_LOSS_EVENTS,
  EXPIRED_MESSAGES,
  /** Times that a consumer's full backlog began to hold publishers back. */
  SLOW_CONSUMER_HOLDS,
  /** Times that a bottleneck made a sender slow down. */
  CONGESTION_EVENTS,
  /** Closes that gave up before every subscriber had confirmed. */
  UNCONFIRMED_CLOSES,
  /** Messages set aside because a consumer had been given them too often. */
  POISON_MESSAGES,
  /** Delivered messages that a session over its limit stopped keeping for redelivery. */
  FORGOTTEN_UNACKNOWLEDGED
}
