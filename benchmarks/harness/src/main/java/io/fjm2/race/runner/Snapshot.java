package io.fjm2.race.runner;

import io.fjm2.race.Sample;
import io.fjm2.race.Topic;
import java.util.List;
import java.util.stream.Stream;

/** A sample from every worker of a trial, always in the same order. */
record Snapshot(List<Sample> samples) {
  long sum(String key) {
    return samples.stream().mapToLong(sample -> sample.number(key)).sum();
  }

  long max(String key) {
    return samples.stream().mapToLong(sample -> sample.number(key)).max().orElse(0);
  }

  boolean has(String key) {
    return samples.stream().anyMatch(sample -> sample.has(key));
  }

  /** Returns the mean rate at which a count has grown, over the workers that keep it. */
  double perSecondSince(Snapshot earlier, String key) {
    double total = 0;
    int workers = 0;
    for (int i = 0; i < samples.size(); i++) {
      Sample now = samples.get(i);
      Sample then = earlier.samples.get(i);
      if (now.has(key)) {
        double seconds = (now.number(Sample.TIME_NS) - then.number(Sample.TIME_NS)) / 1e9;
        total += (now.number(key) - then.number(key)) / seconds;
        workers++;
      }
    }
    return total / workers;
  }

  long deliveries() {
    return Stream.of(Topic.values()).mapToLong(topic -> sum(Sample.received(topic))).sum();
  }

  /** Returns by how many messages, in all, the subscribers' counts differ from what was sent. */
  long outstanding() {
    long outstanding = 0;
    for (Topic topic : Topic.values()) {
      long sent = sum(Sample.sent(topic));
      for (Sample sample : samples) {
        if (sample.has(Sample.received(topic))) {
          outstanding += Math.abs(sent - sample.number(Sample.received(topic)));
        }
      }
    }
    return outstanding;
  }

  boolean isComplete() {
    return !has(Sample.SENDING) && outstanding() == 0;
  }
}
