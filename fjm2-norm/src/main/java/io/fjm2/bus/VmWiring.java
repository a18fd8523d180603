package io.fjm2.bus;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Loop;
import io.fjm2.norm.drive.Ticker;
import io.fjm2.norm.drive.Transmitter;
import io.netty.channel.DefaultEventLoop;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** The wiring of {@code fjm2://vm}: timers, and no socket. */
final class VmWiring implements Wiring {
  private static final int NOMINAL_DATAGRAM_SIZE = 1472;

  private final Loop loop;
  private final Clock clock;
  private volatile @Nullable Ticker ticker;

  VmWiring(ThreadFactory threads, Clock clock) {
    loop = new Loop(threads, DefaultEventLoop::new);
    this.clock = clock;
  }

  @Override
  public String name() {
    return "vm";
  }

  @Override
  public CoreSettings settings(NodeKey key, long originId, int pid) {
    return new CoreSettings(
        CoreSettings.origin(originId, pid, "vm"),
        pid,
        NOMINAL_DATAGRAM_SIZE,
        0,
        key.maxMessageSize(),
        0,
        0,
        key.repairPercent(),
        key.terms(),
        true,
        true);
  }

  @Override
  public void start(BusCore core) {
    ticker = new Ticker(loop.get(), clock, core::poll);
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    // Heartbeats and goodbyes have nobody to reach.
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public void wakeNode() {
    requireNonNull(ticker).wake();
  }

  @Override
  public @Nullable Transmitter transmitter(int lane) {
    return null;
  }

  @Override
  public void stop() {
    loop.stop();
  }
}
