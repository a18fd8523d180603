package io.fjm2.race.report;

import java.util.Optional;
import java.util.stream.DoubleStream;

/** The middle and the spread of one figure over the runs. */
record Summary(double median, double min, double max) {
  static Optional<Summary> of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int count = sorted.length;
    if (count == 0) {
      return Optional.empty();
    }
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    return Optional.of(new Summary(median, sorted[0], sorted[count - 1]));
  }
}
