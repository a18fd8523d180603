package io.fjm2.bus;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.Lane;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.Transmitter;
import java.io.IOException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** A node's transmit threads, each started when its lane is first used. */
final class LaneThreads {
  /** Opens what a lane writes to. */
  interface Sinks {
    BatchSink open(int lane, ThreadFactory threads) throws IOException;
  }

  private static final int[] PRIORITY = {
    Thread.NORM_PRIORITY - 2, Thread.NORM_PRIORITY, Thread.NORM_PRIORITY + 3
  };
  private static final String[] NAME = {"low", "normal", "high"};

  private final BusCore core;
  private final Clock clock;
  private final Sinks sinks;
  private final Thread.UncaughtExceptionHandler onCrash;
  private final AtomicReferenceArray<Transmitter> transmitters;
  private boolean stopped;

  LaneThreads(BusCore core, Clock clock, Sinks sinks, Thread.UncaughtExceptionHandler onCrash) {
    this.core = core;
    this.clock = clock;
    this.sinks = sinks;
    this.onCrash = onCrash;
    transmitters = new AtomicReferenceArray<>(core.laneCount());
  }

  /** Returns null once stopped, or if the lane could not be started. */
  @Nullable Transmitter get(int lane) {
    Transmitter transmitter = transmitters.get(lane);
    return transmitter != null ? transmitter : start(lane);
  }

  void stop() throws InterruptedException {
    synchronized (this) {
      stopped = true;
    }
    for (int lane = 0; lane < transmitters.length(); lane++) {
      Transmitter transmitter = transmitters.get(lane);
      if (transmitter != null) {
        transmitter.stop();
      }
    }
  }

  private synchronized @Nullable Transmitter start(int lane) {
    if (transmitters.get(lane) == null && !stopped) {
      int group = lane / Lane.COUNT;
      String name = "fjm2-lane-" + NAME[lane % Lane.COUNT] + (group == 0 ? "" : "-" + group);
      ThreadFactory threads = Threads.named(name, PRIORITY[lane % Lane.COUNT], onCrash);
      try {
        BatchSink sink = Threads.callApart("fjm2-start", () -> sinks.open(lane, threads));
        transmitters.set(lane, new Transmitter(core.lane(lane), sink, clock, threads));
      } catch (IOException e) {
        onCrash.uncaughtException(Thread.currentThread(), e);
      }
    }
    return transmitters.get(lane);
  }
}
