package io.fjm2.bus;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreHost;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Signal;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.net.ThisHost;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node: the state machine, with real clocks, its wiring and its users. */
final class Node implements CoreHost {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);

  /** A little over the eviction time, which ends most waits for a confirmation. */
  static final long DRAIN_LIMIT_NS = SECONDS.toNanos(12);

  /** Starting JMX would slow the first messages, and a short-lived process never needs it. */
  private static final long JMX_DELAY_NS = SECONDS.toNanos(1);

  private static final long GOODBYE_LIMIT_NS = SECONDS.toNanos(1);

  final NodeKey key;
  final Set<Bus> users = ConcurrentHashMap.newKeySet();
  final Counters counters = new Counters();
  final Signal progress = new Signal();
  final Events events;
  final Wiring wiring;
  final CoreSettings settings;
  final BusCore core;

  /** Set once it has been chosen to end, so that no new user joins it. */
  volatile boolean retired;

  private final Role role;
  private final Clock clock;
  private final ThrottledLog log = new ThrottledLog(LOG);
  private final AtomicLong idRanges = new AtomicLong();
  private final AtomicReference<@Nullable BusException> fault = new AtomicReference<>();
  private @Nullable ScheduledFuture<?> lingering;
  private @Nullable Beans beans;
  private boolean stopped;

  private Node(NodeKey key, Role role) throws IOException {
    this.key = key;
    this.role = role;
    wiring = role.wire(key, counters, log, this::onCrash);
    clock = wiring.clock();
    events =
        new Events(Threads.named("fjm2-events", Thread.NORM_PRIORITY, this::onCrash), counters);
    SecureRandom entropy = new SecureRandom();
    settings =
        wiring.settings(
            key, CoreSettings.newOriginId(entropy), (int) ProcessHandle.current().pid());
    core = role.newCore(settings, this, new SplittableRandom(entropy.nextLong()), counters);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // stopping the events cancels it
  static Node start(NodeKey key, Role role) throws BusException {
    try {
      return Threads.callApart(
          "fjm2-start",
          () -> {
            Node node = new Node(key, role);
            try {
              node.wiring.start(node.core);
            } catch (RuntimeException | Error e) {
              node.events.stop();
              node.wiring.stop();
              throw e;
            }
            node.wakeNode();
            node.events.postAfter(node::showInJmx, JMX_DELAY_NS);
            return node;
          });
    } catch (IOException e) {
      throw new BusException(BusException.Reason.UNAVAILABLE, e.getMessage(), e);
    }
  }

  @Nullable BusException fault() {
    return fault.get();
  }

  long newIdRange() {
    return idRanges.getAndIncrement() << Integer.SIZE;
  }

  /** Runs a task after a delay, in place of the last one. */
  void lingerThen(Runnable task, long delayNs) {
    if (lingering != null) {
      lingering.cancel(false);
    }
    lingering = events.postAfter(task, delayNs);
  }

  /** Waits, within a bound, until all that was written has been confirmed. */
  void awaitDrained() {
    awaitQuietly(() -> fault() != null || core.isDrained(), DRAIN_LIMIT_NS);
  }

  /** Says goodbye, and ends the threads and the sockets. */
  synchronized void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    if (beans != null) {
      beans.unregister();
    }
    // Users have waited for their messages; this is for what the node wrote on its own account.
    awaitQuietly(core::isDrained, GOODBYE_LIMIT_NS / 4);
    core.leave(
        new BusException(
            BusException.Reason.CLOSED, "The connection closed before the message was confirmed."));
    awaitQuietly(core::hasLeft, GOODBYE_LIMIT_NS);
    try {
      Threads.callApart(
          "fjm2-stop",
          () -> {
            wiring.stop();
            return this;
          });
    } catch (IOException e) {
      LOG.warn("The node did not stop cleanly", e);
    }
    events.stop();
  }

  void awaitQuietly(BooleanSupplier condition, long timeoutNs) {
    boolean interrupted = Thread.interrupted();
    try {
      progress.await(condition, timeoutNs);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    wiring.send(datagram, to);
  }

  @Override
  public long nanoTime() {
    return clock.nanoTime();
  }

  @Override
  public long wallClockMs() {
    return System.currentTimeMillis();
  }

  @Override
  public boolean isThisHost(InetAddress address) {
    return ThisHost.has(address, true); // looping back for nobody only costs speed
  }

  @Override
  public void setLoopback(boolean needed) {
    wiring.setLoopback(needed);
  }

  @Override
  public void setJoined(int group, boolean joined) {
    wiring.setJoined(group, joined);
  }

  @Override
  public void onLinked(boolean linked, boolean goodbye) {
    role.onLinked(linked, goodbye);
  }

  @Override
  public void wakeNode() {
    wiring.wakeNode();
  }

  @Override
  public void wakeLane(int lane) {
    Transmitter transmitter = wiring.transmitter(lane);
    if (transmitter != null) {
      transmitter.wake();
    }
  }

  @Override
  public void driveLane(int lane) {
    Transmitter transmitter = wiring.transmitter(lane);
    if (transmitter != null) {
      transmitter.drive();
    }
  }

  @Override
  public void helpLane(int lane) {
    Transmitter transmitter = wiring.transmitter(lane);
    if (transmitter != null) {
      transmitter.help();
    }
  }

  @Override
  public void onProgress() {
    progress.fire();
  }

  @Override
  public void onLoss(LossEvent event, Set<LossListener> affected) {
    log.warn(event.cause() + event.publisher() + event.topic(), event + ".");
    affected.forEach(listener -> events.postLoss(listener, event));
  }

  @Override
  public void warn(String kind, String text) {
    log.warn(kind, text);
  }

  @Override
  public void onFault(String text) {
    fail(new BusException(BusException.Reason.UNAVAILABLE, text));
  }

  private synchronized void showInJmx() {
    if (!stopped && ModuleLayer.boot().findModule("java.management").isPresent()) {
      beans = new Beans(this);
    }
  }

  private void onCrash(Thread thread, Throwable cause) {
    fail(
        new BusException(
            BusException.Reason.UNAVAILABLE,
            "FJM2 failed (" + cause + "): close the connection and make a new one.",
            cause));
  }

  private void fail(BusException cause) {
    if (fault.compareAndSet(null, cause)) {
      LOG.error("The node cannot go on: {}", cause.getMessage(), cause.getCause());
      progress.fire();
      events.post(() -> core.leave(cause));
      events.post(() -> role.onFault(cause));
      users.forEach(user -> events.post(() -> user.onFault(cause)));
    }
  }
}
