package io.fjm2.norm.drive;

import io.fjm2.norm.wire.Datagrams;

/** Where a {@link Transmitter} writes. */
public interface BatchSink {
  /** Sends a batch, which is valid only during the call. */
  void send(Datagrams batch);

  /** Says whether one system call may carry many datagrams. */
  boolean canSegment();
}
