package io.fjm2.norm.net;

import io.fjm2.api.Counters;
import io.fjm2.norm.domain.Guard;
import io.fjm2.norm.domain.KeyGuard;
import io.fjm2.norm.domain.NetworkObserver;
import io.fjm2.norm.domain.NoKey;
import io.fjm2.norm.domain.ProbeAnswers;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Loop;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Ticker;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.SharedKey;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's way to its domain, and its event loop. A datagram comes from the {@link Sockets}
 * through the {@link Guard}, a unicast domain's {@link Mesh} and the {@link ProbeAnswers} to the
 * handler.
 */
public final class UdpTransport {
  private static final Logger LOG = LoggerFactory.getLogger(UdpTransport.class);

  private final TransportSettings settings;
  private final Counters counters;
  private final ThrottledLog log;
  private final UdpSocket.Factory factory;
  private final Loop loop;
  private final BusyWait waiting;
  private final Sockets sockets;
  private final Guard guard;
  private final @Nullable UnicastGroup unicastGroup;
  private final int grantedBuffer;
  private final int datagramSize;
  private volatile Clock clock = new Clock();
  private volatile int controlDscp;

  /**
   * Opens the sockets; nothing is read until {@link #start}.
   *
   * @throws IOException with the cause and the remedy
   */
  public UdpTransport(
      TransportSettings settings, ThreadFactory threads, Counters counters, ThrottledLog log)
      throws IOException {
    this(settings, threads, counters, log, NetworkObserver.NONE);
  }

  /** As the other constructor, for a diagnosis. */
  public UdpTransport(
      TransportSettings settings,
      ThreadFactory threads,
      Counters counters,
      ThrottledLog log,
      NetworkObserver observer)
      throws IOException {
    this.settings = settings;
    this.counters = counters;
    this.log = log;
    factory = UdpSocket.Factory.of(settings.kind());
    waiting = new BusyWait(settings.spinning(), factory.isNio());
    guard = newGuard(observer);
    Link link = Link.choose(settings);
    datagramSize = guard.roomIn(Math.min(settings.mtu(), link.mtu()) - link.headerBytes());
    loop = new Loop(threads, own -> factory.newEventLoop(own, waiting));
    sockets = new Sockets(settings, link, factory, loop.get(), threads, counters, log);
    try {
      grantedBuffer = sockets.open();
    } catch (IOException e) {
      loop.stop();
      throw e;
    }
    unicastGroup =
        settings.isMesh()
            ? new UnicastGroup(settings, sockets, guard.datagrams(), threads, log, observer)
            : null;
    logStart(link);
  }

  /** Begins to read; returns the ticker that polls the handler. */
  public Ticker start(PacketHandler handler, Clock handlerClock) {
    clock = handlerClock;
    PacketHandler inner = new ProbeAnswers(handler, control(), datagramSize, settings.isMesh());
    if (unicastGroup != null) {
      inner = unicastGroup.start(inner, datagramSize, clock, counters);
    }
    PacketHandler unicast = guard.before(inner, false);
    Ticker ticker = new Ticker(loop.get(), clock, unicast::poll);
    boolean bursts = !factory.isNio();
    Inlet forUnicast = new Inlet(unicast, ticker, waiting, clock, log, bursts, grantedBuffer);
    sockets.start(
        forUnicast,
        settings.isMulticast()
            ? new Inlet(
                guard.before(inner, true), ticker, waiting, clock, log, bursts, grantedBuffer)
            : forUnicast);
    ticker.wake();
    return ticker;
  }

  /** Returns {@code nio} or {@code epoll}. */
  public String name() {
    return factory.name();
  }

  public Link link() {
    return sockets.link();
  }

  /** Returns where this node now takes unicast. */
  public InetSocketAddress localAddress() {
    return sockets.localAddress();
  }

  /** Returns the longest datagram that fits the MTU, once sealed if there is a key. */
  public int datagramSize() {
    return datagramSize;
  }

  /** Returns what {@link #datagramSize} would be with another MTU. */
  public int datagramSizeAt(int mtu) {
    return guard.roomIn(mtu - link().headerBytes());
  }

  /** Returns the receive buffer that the system granted, in the measure that it was asked for. */
  public int grantedBufferBytes() {
    return grantedBuffer;
  }

  /** Returns the memory that waiting datagrams may take: Linux allows twice what it grants. */
  public int socketBufferBytes() {
    return (int) Math.min(Integer.MAX_VALUE, (isLinux() ? 2L : 1L) * grantedBuffer);
  }

  /** Returns the sink whose source address also takes unicast. It sends to group 0. */
  public DatagramSink control() {
    return unicastGroup != null ? unicastGroup : guard.datagrams();
  }

  /** Returns a sink for batches with the source address of {@link #control}, and no mark. */
  public BatchSink controlBatches() {
    return guard.batches(unicastGroup != null ? unicastGroup.batches(0) : sockets.own);
  }

  /** Sets the DSCP mark of what {@link #control} sends. */
  public void markControl(int dscp) {
    controlDscp = dscp;
  }

  /** Keeps the system from fragmenting what {@link #control} sends, until the link next fails. */
  public void forbidFragments() throws IOException {
    sockets.own.forbidFragments();
  }

  /**
   * Opens a way to send to a group, for one thread at a time.
   *
   * @param group what is added to the domain's address; all are the same without multicast
   */
  public BatchSink openOutlet(int group, int dscp, ThreadFactory threads) throws IOException {
    return guard.batches(
        unicastGroup != null
            ? unicastGroup.batches(dscp)
            : sockets.openOutlet(group, dscp, threads));
  }

  /**
   * Joins or leaves a group, shortly. Group 0 is always joined. A refused join is logged and tried
   * again. Safe for any thread, and never blocks.
   */
  public void setJoined(int group, boolean joined) {
    if (group > 0 && settings.isMulticast()) {
      sockets.setJoined(group, joined);
    }
  }

  /** Sets whether this host hears what {@link #openOutlet}'s sockets send, which slows them. */
  public void setLoopback(boolean on) {
    sockets.setLoopback(on);
  }

  /** Closes the sockets and waits for the threads to end. */
  public void close() {
    UnicastGroup group = unicastGroup;
    if (group != null && !loop.get().isShuttingDown()) {
      group.stop();
      loop.get().submit(group::leave).awaitUninterruptibly();
    }
    sockets.close();
    loop.stop();
  }

  private void write(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    sockets.own.send(datagram, to, controlDscp);
  }

  private Guard newGuard(NetworkObserver observer) throws IOException {
    if (settings.keyFile().isEmpty()) {
      return new NoKey(this::write, counters, log, observer);
    }
    SharedKey key;
    try {
      key = SharedKey.read(Path.of(settings.keyFile()));
    } catch (InvalidPathException e) {
      throw new IOException("keyFile is not a path here (" + e.getReason() + "): correct it.", e);
    }
    // Domains that share a key must still not take each other's datagrams.
    String purpose =
        settings.isMulticast()
            ? "group " + NetUtil.toSocketAddressString(settings.group(0))
            : settings.isMesh() ? "unicast" : "pair";
    return new KeyGuard(
        new Seal(key, purpose),
        !settings.isMesh(),
        this::write,
        () -> clock.nanoTime(),
        counters,
        log,
        observer);
  }

  private void logStart(Link link) {
    String means =
        " on " + link + " with " + name() + (settings.keyFile().isEmpty() ? "" : ", sealed");
    if (settings.isMesh()) {
      int port = localAddress().getPort();
      LOG.info(
          "Joining a unicast domain at port {}{}.{}",
          port,
          means,
          port == settings.localPort() ? "" : " Port " + settings.localPort() + " is taken.");
    } else if (settings.isMulticast()) {
      String line =
          "Joining "
              + NetUtil.toSocketAddressString(settings.destination())
              + means
              + ": "
              + link.choice().reason()
              + "."
              + (link.choice().loopback() ? " Traffic is host-only." : "");
      if (link.isLastResort(settings)) {
        LOG.warn("{} To reach other hosts, connect a network or set the interface option.", line);
      } else {
        LOG.info("{}", line);
      }
    }
    if (grantedBuffer < settings.receiveBuffer()) {
      LOG.warn(
          "Asked for a socket buffer of {} bytes and got {}. Nothing is lost, but large flows are slower."
              + " On Linux: sysctl -w net.core.rmem_max={}",
          settings.receiveBuffer(),
          grantedBuffer,
          settings.receiveBuffer());
    }
  }

  private static boolean isLinux() {
    return System.getProperty("os.name").equals("Linux");
  }
}
