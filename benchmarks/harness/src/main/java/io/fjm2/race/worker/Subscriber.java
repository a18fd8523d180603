package io.fjm2.race.worker;

import io.fjm2.race.Client;
import io.fjm2.race.Faults;
import io.fjm2.race.Sample;
import io.fjm2.race.Topic;

/** Checks a topic's messages and, if they carry a time, measures their latency. */
final class Subscriber implements Part, Client.Receiver {
  private final Topic topic;
  private final Payload payload;
  private final Checker checker;
  private final Latencies latencies = new Latencies();

  Subscriber(Topic topic, Payload payload, int publishers, int topics) {
    this.topic = topic;
    this.payload = payload;
    checker = new Checker(payload, publishers, topics, Faults::record);
  }

  @Override
  public void receive(byte[] body, int offset, int length) {
    checker.receive(body, offset, length);
    if (payload.isTimed()) {
      latencies.recordSince(Payload.timeNs(body, offset));
    }
  }

  Topic topic() {
    return topic;
  }

  @Override
  public void report(Sample sample) {
    long total = 0;
    for (int publisher = 0; publisher < checker.publishers(); publisher++) {
      long count = checker.count(publisher);
      sample.put(Sample.receivedFrom(topic, publisher), count);
      total += count;
    }
    sample.put(Sample.received(topic), total);
    latencies.report(sample, topic);
  }
}
