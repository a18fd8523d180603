package io.fjm2.jmh;

import static java.util.Objects.requireNonNull;

import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A 100 B message from a sending thread to a handler, through a backlog, within one node. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class HandOffBenchmark {
  private static final int BURST = 1000;

  private final Inbox inbox = new Inbox();
  private final Outgoing message = new Outgoing();
  private final AtomicLong handled = new AtomicLong();
  private @Nullable Bus bus;
  private @Nullable Publisher publisher;
  private @Nullable Thread dispatcher;

  /** Whether another thread runs the handler, as in a session, or the sending one does. */
  @Param({"true", "false"})
  public boolean acrossThreads;

  @Setup
  public void open() throws BusException {
    bus = Bus.open(Fjm2Url.parse("fjm2://vm"));
    publisher = bus.newPublisher(null);
    message.body = new byte[100];
    message.bodyLength = message.body.length;
    bus.subscribe("t", inbox, null, "benchmark").setHandler(this::handle);
    inbox.setPaused(false);
    if (acrossThreads) {
      dispatcher = new Thread(this::dispatchUntilWoken);
      dispatcher.start();
    }
  }

  @TearDown
  public void close() throws BusException, InterruptedException {
    inbox.wakeUp();
    if (dispatcher != null) {
      dispatcher.join();
    }
    requireNonNull(bus).close();
    Bus.closeIdleNodes();
  }

  @Benchmark
  public void single() throws BusException, InterruptedException {
    send(1);
  }

  @Benchmark
  @OperationsPerInvocation(BURST)
  public void burst() throws BusException, InterruptedException {
    send(BURST);
  }

  private void send(int count) throws BusException, InterruptedException {
    for (int i = 0; i < count; i++) {
      message.id++;
      requireNonNull(publisher).send("t", message);
    }
    while (handled.get() < message.id) {
      if (dispatcher == null) {
        inbox.dispatch(0);
      } else if (!dispatcher.isAlive()) {
        throw new IllegalStateException("The handler failed");
      }
    }
  }

  private void handle(Envelope received) {
    if (received.id() != handled.getPlain() + 1
        || received.payload().length != message.body.length) {
      throw new IllegalStateException("Message " + received.id() + " is out of order or damaged");
    }
    handled.setRelease(received.id());
  }

  private void dispatchUntilWoken() {
    try {
      boolean dispatched;
      do {
        dispatched = inbox.dispatch(Long.MAX_VALUE);
      } while (dispatched);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
