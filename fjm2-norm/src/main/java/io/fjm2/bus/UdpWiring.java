package io.fjm2.bus;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.bus.core.Lane;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Ticker;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.net.UdpTransport;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The wiring of a domain with sockets: an event loop, and a socket and a thread for each lane in
 * use.
 */
final class UdpWiring implements Wiring {
  /** By lane: lower effort (CS1), best effort, and low-latency data (AF41), as in RFC 4594. */
  private static final int[] DSCP = {8, 0, 34};

  private final UdpTransport transport;
  private final Clock clock;
  private final Thread.UncaughtExceptionHandler onCrash;
  private volatile @Nullable LaneThreads lanes;
  private volatile @Nullable Ticker ticker;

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
    lanes =
        new LaneThreads(
            started,
            clock,
            (lane, threads) ->
                transport.openOutlet(lane / Lane.COUNT, DSCP[lane % Lane.COUNT], threads),
            onCrash);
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
  public void setJoined(int group, boolean joined) {
    transport.setJoined(group, joined);
  }

  @Override
  public Clock clock() {
    return clock;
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
    LaneThreads started = lanes;
    return started == null ? null : started.get(lane);
  }

  @Override
  public void stop() throws InterruptedException {
    try {
      LaneThreads started = lanes;
      if (started != null) {
        started.stop();
      }
    } finally {
      transport.close();
    }
  }
}
