package io.fjm2.jms.destination;

import jakarta.jms.Queue;

/** A queue. Without a store it can be named, as in JMSReplyTo, but not used. */
public sealed class Fjm2Queue extends Fjm2Destination implements Queue permits Fjm2TemporaryQueue {
  private static final long serialVersionUID = 1;

  Fjm2Queue(String address) {
    super(address);
  }

  @Override
  public final String getQueueName() {
    return name();
  }

  @Override
  public final boolean needsStore() {
    return !isTemporary();
  }
}
