package io.fjm2.race.runner;

import io.fjm2.race.Sample;
import io.fjm2.race.Topic;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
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

  /** Returns the rate at which a count has grown at each of the workers that keep it. */
  DoubleStream ratesSince(Snapshot earlier, String key) {
    return IntStream.range(0, samples.size())
        .filter(i -> samples.get(i).has(key))
        .mapToDouble(i -> growth(earlier, i, key) * 1e9 / growth(earlier, i, Sample.TIME_NS));
  }

  private double growth(Snapshot earlier, int worker, String key) {
    return (double) (samples.get(worker).number(key) - earlier.samples.get(worker).number(key));
  }

  /** Returns the mean rate at which a count has grown, over the workers that keep it. */
  double perSecondSince(Snapshot earlier, String key) {
    return ratesSince(earlier, key).average().orElse(Double.NaN);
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
