package io.fjm2.sim;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.api.Counters;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A process on a host of its own: it has a socket buffer, and can be paused, cut off or killed. */
public abstract class SimHost implements DatagramSink {
  /** What Linux grants for a request of 4 MiB. */
  public static final int SOCKET_BUFFER_BYTES = 8 << 20;

  private static final int CHARGE_BYTES = 2304;

  /** The time that a thread takes to wake. */
  private static final long WAKE_NS = MICROSECONDS.toNanos(5);

  public final Simulator simulator;
  public final Link link;
  public final Counters counters = new Counters();
  public final InetSocketAddress address;

  /** Hosts hear only those of the same partition. */
  public int partition;

  private final ArrayDeque<Runnable> socketBuffer = new ArrayDeque<>();
  private final Datagrams batch = new Datagrams(ByteBuffer.allocate(2 * Datagrams.MAX_BURST_BYTES));
  private final NormPacket packet = new NormPacket();
  private boolean paused;
  private boolean dead;
  private long pollAtNs = Long.MAX_VALUE;

  @SuppressWarnings("this-escape") // the simulator calls a host only once it runs
  protected SimHost(Simulator simulator) {
    this.simulator = simulator;
    link = new Link(simulator);
    address = new InetSocketAddress(InetAddress.getLoopbackAddress(), simulator.attach(this));
  }

  protected abstract PacketHandler handler();

  /** Sees each valid packet that the process reads. */
  protected void onRead(NormPacket packet) {}

  protected abstract List<? extends Transmitter.Source> senders();

  /** Runs after every poll, as the application's threads would. */
  protected abstract void runApplication();

  protected int groupOf(Transmitter.Source sender) {
    return 0;
  }

  public boolean hasJoined(int group) {
    return group == 0;
  }

  public boolean isRunning() {
    return !paused && !dead;
  }

  public boolean isDead() {
    return dead;
  }

  public void pause(Duration time) {
    paused = true;
    simulator.after(
        time.toNanos(),
        () -> {
          paused = false;
          pollAtNs = Long.MAX_VALUE;
          // Timers and the socket race when a process resumes.
          if (simulator.random.nextBoolean()) {
            poll();
          }
          while (!socketBuffer.isEmpty() && !dead) {
            socketBuffer.removeFirst().run();
          }
          wake();
        });
  }

  public void kill() {
    dead = true;
  }

  @Override
  public void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    simulator.send(this, datagram, to, 0);
  }

  public void wake() {
    pollAt(simulator.nowNs() + WAKE_NS);
  }

  void arrive(byte[] bytes, InetSocketAddress from) {
    Runnable read =
        () -> {
          if (packet.parse(ByteBuffer.wrap(bytes), Simulator.UNCOUNTED)) {
            onRead(packet);
          }
          handler().onDatagram(ByteBuffer.wrap(bytes), from, simulator.nowNs());
        };
    if (isRunning()) {
      read.run();
      wake();
    } else if (!dead && socketBuffer.size() < SOCKET_BUFFER_BYTES / CHARGE_BYTES) {
      socketBuffer.addLast(read);
    }
  }

  private void pollAt(long atNs) {
    if (atNs < pollAtNs) {
      pollAtNs = atNs;
      simulator.after(
          atNs - simulator.nowNs(),
          () -> {
            if (pollAtNs == atNs) {
              pollAtNs = Long.MAX_VALUE;
              poll();
            }
          });
    }
  }

  private void poll() {
    if (!isRunning()) {
      return;
    }
    long deadlineNs = handler().poll();
    runApplication();
    for (Transmitter.Source sender : senders()) {
      while (sender.poll(batch)) {
        for (int i = 0; i < batch.count(); i++) {
          simulator.send(
              this, batch.buffer().slice(batch.start(i), batch.length(i)), null, groupOf(sender));
        }
      }
      deadlineNs = Math.min(deadlineNs, sender.deadlineNs());
    }
    pollAt(deadlineNs);
  }
}
