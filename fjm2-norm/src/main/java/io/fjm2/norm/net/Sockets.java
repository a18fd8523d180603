package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.drive.ThrottledLog;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the sockets of a transport: closed when their link fails, and opened when it is back. */
final class Sockets {
  private static final Logger LOG = LoggerFactory.getLogger(UdpTransport.class);
  private static final long CHECK_INTERVAL_NS = MILLISECONDS.toNanos(500);

  /** A new IPv6 address cannot be bound until it is known to be unique: RFC 4862, section 5.4. */
  private static final long TENTATIVE_NS = SECONDS.toNanos(3);

  /** Writes to the socket whose address also takes unicast. */
  final Outlet own;

  private final TransportSettings settings;
  private final Counters counters;
  private final ThrottledLog log;
  private final Receivers receivers;
  private final Senders senders;
  private final Chore watch;
  private final Map<Integer, Boolean> joined = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable IOException> sendFailure = new AtomicReference<>();
  private volatile Link link;
  private volatile int port;
  private int grantedBuffer;
  private int openedMtu;
  private boolean down;
  private long checkedAtNs = System.nanoTime();

  Sockets(
      TransportSettings settings,
      Link link,
      UdpSocket.Factory factory,
      EventLoopGroup loop,
      ThreadFactory threads,
      Counters counters,
      ThrottledLog log) {
    this.settings = settings;
    this.link = link;
    this.counters = counters;
    this.log = log;
    receivers = new Receivers(settings, factory, loop);
    senders = new Senders(factory, settings.ttl());
    own = new Outlet(settings.destination(), counters, log, sendFailure::set);
    watch = new Chore("link", threads, this::maintain);
  }

  /** Opens the sockets for the first time; returns the receive buffer that they were granted. */
  int open() throws IOException {
    openedMtu = Math.min(settings.mtu(), link.mtu());
    for (long startNs = System.nanoTime(); ; LockSupport.parkNanos(TENTATIVE_NS / 30)) {
      try {
        openOn(link);
        return grantedBuffer;
      } catch (BindException e) {
        if (!(link.bound() instanceof Inet6Address) || System.nanoTime() - startNs > TENTATIVE_NS) {
          throw e;
        }
      }
    }
  }

  void start(Inlet forUnicast, Inlet forMulticast) {
    receivers.start(forUnicast, forMulticast);
    watch.start();
  }

  Link link() {
    return link;
  }

  InetSocketAddress localAddress() {
    return new InetSocketAddress(link.choice().address(), port);
  }

  Outlet openOutlet(int group, int dscp, ThreadFactory threads) throws IOException {
    Outlet outlet = new Outlet(null, counters, log, sendFailure::set);
    senders.add(outlet, settings.group(group), dscp, threads);
    return outlet;
  }

  void setLoopback(boolean on) {
    senders.setLoopback(on);
  }

  void setJoined(int group, boolean on) {
    joined.put(group, on);
    watch.wake();
  }

  /** Has the domain's port tried at once, since its holder may have left. */
  void onDeparture() {
    watch.wake();
  }

  void close() {
    watch.stop(0);
    closeAll();
  }

  private void openOn(Link next) throws IOException {
    try {
      UdpSocket socket = receivers.openOwn(next);
      grantedBuffer = socket.prepareToReceive(settings.receiveBuffer());
      port = socket.channel().localAddress().getPort();
      if (settings.isMulticast()) {
        receivers.setJoined(next, 0, true);
      }
      senders.open(next);
      link = next;
      own.attach(socket);
    } catch (IOException | RuntimeException e) {
      closeAll();
      throw e instanceof IOException known
          ? known
          : new IOException("Cannot set up the sockets on " + next + ": " + e, e);
    }
  }

  private void closeAll() {
    own.disable();
    senders.closeAll();
    receivers.closeAll();
  }

  private long maintain() {
    if (System.nanoTime() - checkedAtNs >= CHECK_INTERVAL_NS) {
      checkLink();
      checkedAtNs = System.nanoTime();
    }
    if (!down && settings.isMulticast()) {
      joined.forEach(this::applyMembership);
    } else if (!down && settings.isMesh() && receivers.takeOverPort(link)) {
      LOG.debug("Port {} came free, and this node now answers there too.", settings.localPort());
    }
    return checkedAtNs + CHECK_INTERVAL_NS - System.nanoTime();
  }

  private void applyMembership(int group, boolean on) {
    try {
      receivers.setJoined(link, group, on);
    } catch (IOException e) {
      if (link.fault() == null) {
        log.warn("join", e.getMessage() + " Until then, that group's topics do not arrive.");
      }
    }
  }

  private void checkLink() {
    IOException failure = sendFailure.getAndSet(null);
    String fault = down ? null : link.fault();
    if (fault != null) {
      down = true;
      closeAll();
      counters.increment(Counter.LINK_DOWNS);
      LOG.warn("Link down: {} {}. This node will rejoin when it is back.", link, fault);
    } else if (failure != null && !down && !settings.isMesh()) {
      // A unicast domain may well have seeds that it has no route to, and says so in its own way.
      log.warn("send", Outlet.describe(failure));
    }
    if (down || link.isLastResort(settings)) {
      rejoin();
    }
  }

  private void rejoin() {
    try {
      Link next = link.chooseAgain(settings);
      if (!down && next.choice().loopback()) {
        return;
      }
      down = true;
      closeAll();
      openOn(next);
    } catch (IOException notYet) {
      LOG.debug("The link is not back: {}", notYet.getMessage());
      return;
    }
    down = false;
    sendFailure.set(null);
    counters.increment(Counter.LINK_UPS);
    LOG.info("Link up: rejoined on {}.", link);
    if (link.mtu() < openedMtu) {
      LOG.warn(
          "The link's MTU has shrunk, so large packets are now fragmented: set mtu={}.",
          link.mtu());
    }
  }
}
