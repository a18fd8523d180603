package io.fjm2.norm.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.wire.Datagrams;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes datagrams to a socket. What the kernel refuses is counted and left to repair. */
public final class Outlet implements BatchSink {
  private static final long FULL_PAUSE_NS = MICROSECONDS.toNanos(50);
  private static final int FULL_TRIES = 200;

  private static final int SHARED_BATCH = 24;
  private static final int TAIL = 2;

  private final @Nullable InetSocketAddress group;
  private final Counters counters;
  private final ThrottledLog log;
  private final Consumer<IOException> onFailure;
  private volatile @Nullable UdpSocket socket;
  private volatile boolean disabled = true;
  private @Nullable ByteBuffer scratch;
  private @Nullable SecondWriter second;
  private @Nullable Datagrams sharing;
  private int dscp;

  /** Takes a null {@code group} if the socket is connected to it. */
  Outlet(UdpSocket socket, @Nullable InetSocketAddress group, Counters counters, ThrottledLog log) {
    this(group, counters, log, failure -> log.warn("send", describe(failure)));
    attach(socket);
  }

  /** Makes an outlet that drops everything until it is given a socket. */
  Outlet(
      @Nullable InetSocketAddress group,
      Counters counters,
      ThrottledLog log,
      Consumer<IOException> onFailure) {
    this.group = group;
    this.counters = counters;
    this.log = log;
    this.onFailure = onFailure;
  }

  static String describe(IOException failure) {
    return "Cannot send ("
        + failure
        + "): check that the interface is up and that no firewall rejects UDP.";
  }

  /** Sends one datagram without waiting, to the group if {@code to} is null. */
  public synchronized void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    if (scratch == null) {
      scratch = ByteBuffer.allocateDirect(Datagrams.MAX_BURST_BYTES);
    }
    write(
        socket,
        scratch.clear().put(datagram).flip(),
        scratch.remaining(),
        to == null ? group : to,
        1);
  }

  /** Sends a batch to the group, each run of equal datagrams in one write where GSO allows. */
  @Override
  public synchronized void send(Datagrams batch) {
    int first = 0;
    if (second != null && batch.count() >= SHARED_BATCH) {
      // The tail may hold a FLUSH, which must not overtake the data that it names.
      first = batch.count() - TAIL;
      sharing = batch;
      second.share(requireNonNull(socket), batch.buffer(), first);
    }
    writeFrom(first, batch, group);
  }

  /** Sends a batch to one address, through a socket that is not connected. */
  public synchronized void send(Datagrams batch, InetSocketAddress to) {
    writeFrom(0, batch, to);
  }

  /** Sends with a DSCP mark, on a socket that several classes of traffic share. */
  synchronized void send(ByteBuffer datagram, @Nullable InetSocketAddress to, int mark) {
    mark(mark);
    send(datagram, to);
  }

  synchronized void send(Datagrams batch, InetSocketAddress to, int mark) {
    mark(mark);
    send(batch, to);
  }

  /** Begins to write to a socket, in place of one that was closed. */
  synchronized void attach(UdpSocket opened) {
    socket = opened;
    dscp = 0;
    disabled = false;
  }

  synchronized void forbidFragments() throws IOException {
    if (!disabled) {
      requireNonNull(socket).forbidFragments();
    }
  }

  /** Lets a second thread write part of each large batch, which must always be the same object. */
  synchronized void addWriter(UdpSocket twin, ThreadFactory threads) {
    second =
        new SecondWriter(
            twin,
            (through, view, index) ->
                write(through, requireNonNull(sharing), view, index, index + 1, group),
            threads);
  }

  @Override
  public boolean canSegment() {
    UdpSocket current = socket;
    return current != null && current.canSegment();
  }

  synchronized void setLoopback(boolean on) {
    if (disabled) {
      return;
    }
    try {
      requireNonNull(socket).setLoopback(on);
      if (second != null) {
        second.socket.setLoopback(on);
      }
    } catch (IOException e) {
      log.warn(
          "loopback", "Cannot switch multicast loopback for the other nodes of this host: " + e);
    }
  }

  /** Ends all use of the socket: epoll would write to whatever got its descriptor next. */
  synchronized void disable() {
    disabled = true;
  }

  synchronized void close() throws IOException {
    disable();
    UdpSocket first = socket;
    SecondWriter twin = second;
    socket = null;
    second = null;
    if (twin != null) {
      twin.stop();
      twin.socket.close();
    }
    if (first != null) {
      first.close();
    }
  }

  private void mark(int wanted) {
    if (wanted != dscp && !disabled) {
      dscp = wanted;
      requireNonNull(socket).channel().config().setTrafficClass(wanted << 2);
    }
  }

  private static int endOfRun(Datagrams batch, int first) {
    int size = batch.length(first);
    int limit =
        Math.min(
            batch.count(),
            first + Math.min(Datagrams.MAX_BURST_COUNT, Datagrams.MAX_BURST_BYTES / size));
    int end = first + 1;
    while (end < limit && batch.length(end - 1) == size && batch.length(end) <= size) {
      end++;
    }
    return end;
  }

  private void writeFrom(int start, Datagrams batch, @Nullable InetSocketAddress to) {
    for (int first = start; first < batch.count(); ) {
      int end = canSegment() ? endOfRun(batch, first) : first + 1;
      write(socket, batch, batch.buffer(), first, end, to);
      first = end;
    }
  }

  private void write(
      @Nullable UdpSocket through,
      Datagrams batch,
      ByteBuffer view,
      int first,
      int end,
      @Nullable InetSocketAddress to) {
    write(
        through,
        view.limit(batch.start(end)).position(batch.start(first)),
        batch.length(first),
        to,
        FULL_TRIES);
  }

  private void write(
      @Nullable UdpSocket through,
      ByteBuffer bytes,
      int segmentSize,
      @Nullable InetSocketAddress to,
      int tries) {
    if (through == null) {
      return;
    }
    try {
      for (int left = tries; !disabled && !through.send(bytes, segmentSize, to); ) {
        if (--left == 0) {
          counters.increment(Counter.SEND_ERRORS);
          return;
        }
        LockSupport.parkNanos(FULL_PAUSE_NS);
      }
    } catch (IOException e) {
      counters.increment(Counter.SEND_ERRORS);
      // Too long only where fragments are forbidden, by someone who probes for the path's MTU.
      if (!through.isTooLong(e)) {
        onFailure.accept(e);
      }
    }
  }
}
