package io.fjm2.bus;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.bus.core.Lane;
import io.fjm2.norm.net.BatchSink;
import io.fjm2.norm.net.Clock;
import io.fjm2.norm.net.Threads;
import io.fjm2.norm.net.Ticker;
import io.fjm2.norm.net.Transmitter;
import io.fjm2.norm.net.UdpTransport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The wiring of a domain with sockets: an event loop, and a socket and a thread for each lane in
 * use.
 */
final class UdpWiring implements Wiring {
  /** By lane: lower effort (CS1), best effort, and low-latency data (AF41), as in RFC 4594. */
  private static final int[] DSCP = {8, 0, 34};

  private static final int[] THREAD_PRIORITY = {
    Thread.NORM_PRIORITY - 2, Thread.NORM_PRIORITY, Thread.NORM_PRIORITY + 3
  };
  private static final String[] LANE_NAME = {"low", "normal", "high"};

  private final UdpTransport transport;
  private final Clock clock;
  private final Thread.UncaughtExceptionHandler onCrash;
  private final AtomicReferenceArray<Transmitter> transmitters =
      new AtomicReferenceArray<>(Lane.COUNT);
  private volatile @Nullable BusCore core;
  private volatile @Nullable Ticker ticker;
  private boolean stopped;

  UdpWiring(UdpTransport transport, Clock clock, Thread.UncaughtExceptionHandler onCrash) {
    this.transport = transport;
    this.clock = clock;
    this.onCrash = onCrash;
  }

  @Override
  public String name() {
    return transport.name();
  }

  @Override
  public CoreSettings settings(NodeKey key, long originId, int pid) {
    return new CoreSettings(
        CoreSettings.origin(originId, pid, transport.localAddress().getAddress().getHostAddress()),
        pid,
        transport.datagramSize(),
        transport.socketBufferBytes(),
        key.maxMessageSize(),
        key.maxRate(),
        key.proactiveParity(),
        key.repairPercent(),
        key.terms(),
        key.transport().isLocal(),
        false);
  }

  @Override
  public void start(BusCore started) {
    core = started;
    // Presence and confirmations should not wait behind data in a switch either.
    transport.markControl(DSCP[Lane.COUNT - 1]);
    ticker = transport.start(started, clock);
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    transport.control().send(datagram, to);
  }

  @Override
  public void setLoopback(boolean needed) {
    transport.setLoopback(needed);
  }

  @Override
  public void wakeNode() {
    Ticker started = ticker;
    if (started != null) {
      started.wake();
    }
  }

  @Override
  public @Nullable Transmitter transmitter(int lane) {
    Transmitter transmitter = transmitters.get(lane);
    return transmitter != null ? transmitter : startLane(lane);
  }

  @Override
  public void stop() throws InterruptedException {
    synchronized (this) {
      stopped = true;
    }
    try {
      for (int lane = 0; lane < Lane.COUNT; lane++) {
        Transmitter transmitter = transmitters.get(lane);
        if (transmitter != null) {
          transmitter.stop();
        }
      }
    } finally {
      transport.close();
    }
  }

  private synchronized @Nullable Transmitter startLane(int lane) {
    if (transmitters.get(lane) == null && !stopped) {
      ThreadFactory threads =
          Threads.named("fjm2-lane-" + LANE_NAME[lane], THREAD_PRIORITY[lane], onCrash);
      try {
        BatchSink outlet =
            Threads.callApart("fjm2-start", () -> transport.openOutlet(0, DSCP[lane], threads));
        transmitters.set(
            lane, new Transmitter(requireNonNull(core).lane(lane), outlet, clock, threads));
      } catch (IOException e) {
        onCrash.uncaughtException(Thread.currentThread(), e);
      }
    }
    return transmitters.get(lane);
  }
}
