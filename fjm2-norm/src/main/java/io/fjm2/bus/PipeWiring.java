package io.fjm2.bus;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.net.UdpPort;
import io.fjm2.norm.tunnel.Pipe;
import io.fjm2.norm.tunnel.PipeSink;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The wiring of a domain of two nodes, at the ends of a tunnel's pipe. */
class PipeWiring implements Wiring, PacketHandler {
  private final Clock clock;
  private final Thread.UncaughtExceptionHandler onCrash;
  private volatile Pipe pipe;
  private volatile @Nullable BusCore core;
  private volatile @Nullable LaneThreads lanes;

  /** Takes the clock of the pipe's tunnel. */
  PipeWiring(Pipe pipe, Thread.UncaughtExceptionHandler onCrash) {
    this.pipe = pipe;
    this.onCrash = onCrash;
    clock = pipe.tunnel().clock();
  }

  /** Goes on with another pipe of the same tunnel, to the same site. */
  synchronized void switchTo(Pipe next) {
    Pipe last = pipe;
    pipe = next;
    if (core != null) {
      next.attach(this);
    }
    last.detach();
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public String name() {
    return pipe.tunnel().port().name();
  }

  @Override
  public CoreSettings settings(NodeKey key, long originId, int pid) {
    UdpPort port = pipe.tunnel().port();
    return new CoreSettings(
        CoreSettings.origin(originId, pid, port.addressTowards(pipe.address())),
        pid,
        pipe.datagramSize(),
        port.grantedBufferBytes(), // half of what Linux allows, since pipes share the socket
        key.maxMessageSize(),
        key.maxRate(),
        key.proactiveParity(),
        key.repairPercent(),
        key.terms(),
        false,
        false);
  }

  @Override
  public synchronized void start(BusCore started) {
    core = started;
    lanes = new LaneThreads(started, clock, (lane, threads) -> new PipeSink(() -> pipe), onCrash);
    pipe.attach(this);
  }

  @Override
  public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    requireNonNull(core).onDatagram(datagram, from, nowNs);
  }

  @Override
  public long poll() {
    return requireNonNull(core).poll();
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    pipe.send(datagram);
  }

  @Override
  public void wakeNode() {
    pipe.wake();
  }

  @Override
  public @Nullable Transmitter transmitter(int lane) {
    LaneThreads started = lanes;
    return started == null ? null : started.get(lane);
  }

  @Override
  public void stop() throws InterruptedException {
    pipe.detach();
    LaneThreads started = lanes;
    if (started != null) {
      started.stop();
    }
  }
}
