package io.fjm2.jms.destination;

import jakarta.jms.Topic;

/** A topic, or a pattern of topics. */
public sealed class Fjm2Topic extends Fjm2Destination implements Topic permits Fjm2TemporaryTopic {
  private static final long serialVersionUID = 1;

  Fjm2Topic(String address) {
    super(address);
  }

  @Override
  public final String getTopicName() {
    return name();
  }
}
