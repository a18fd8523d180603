package io.fjm2.race.worker;

import io.fjm2.race.Sample;
import java.util.concurrent.locks.LockSupport;

/** A thread that sends until it is stopped, or has reached its limit. */
final class Publisher implements Part {
  static final int FLAT_OUT = 0;

  private final Source source;
  private final int perSecond;
  private final long limit;
  private volatile boolean stopped;
  private volatile boolean finished;

  Publisher(Source source, int perSecond) {
    this(source, perSecond, Long.MAX_VALUE);
  }

  Publisher(Source source, int perSecond, long limit) {
    this.limit = limit;
    this.source = source;
    this.perSecond = perSecond;
  }

  @Override
  public void start() {
    Part.spawn("publisher", this::run);
  }

  private void run() throws Exception {
    long startNs = System.nanoTime();
    for (long count = 0; !stopped && count < limit; count++) {
      if (perSecond == FLAT_OUT) {
        source.send();
      } else {
        sendAt(startNs + (long) (count * 1e9 / perSecond));
      }
    }
    source.finish();
    finished = true;
  }

  /** Stamps the time that was planned, so that a blocked sender hides no latency. */
  private void sendAt(long dueNs) throws Exception {
    while (dueNs - System.nanoTime() > 0) {
      LockSupport.parkNanos(dueNs - System.nanoTime());
    }
    source.send(dueNs);
  }

  @Override
  public void stop() {
    stopped = true;
  }

  @Override
  public void report(Sample sample) {
    source.report(sample, !finished);
  }
}
