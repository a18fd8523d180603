package io.fjm2.race.worker;

import io.fjm2.race.Sample;
import io.fjm2.race.Topic;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;

/** The latencies from one sample to the next. */
final class Latencies {
  private final Recorder recorder = new Recorder(3);

  void recordSince(long startNs) {
    recorder.recordValue(System.nanoTime() - startNs);
  }

  void report(Sample sample, Topic topic) {
    Histogram interval = recorder.getIntervalHistogram();
    if (interval.getTotalCount() > 0) {
      sample.put(Sample.latency(topic, 50), interval.getValueAtPercentile(50));
      sample.put(Sample.latency(topic, 99), interval.getValueAtPercentile(99));
    }
  }
}
