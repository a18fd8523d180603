package io.fjm2.norm.tunnel;

import io.fjm2.api.Counters;
import io.fjm2.api.admin.Refusals;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Ticker;
import io.fjm2.norm.net.ThisHost;
import io.fjm2.norm.net.UdpPort;
import io.fjm2.norm.seal.Greeting;
import io.fjm2.norm.seal.Opener;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.wire.Datagrams;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One end of any number of {@link Pipe}s. It dials the addresses that it is given, and takes calls
 * from whoever holds the key. Two ends get one pipe, whichever dials. Safe for any thread.
 */
public final class Tunnel {
  /** Hears of pipes, on the tunnel's thread and under its lock. */
  public interface Listener {
    void onOpened(Pipe pipe);

    void onClosed(Pipe pipe, String why);
  }

  /** Why a packet was refused. */
  public enum Refusal {
    WRONG_KEY("it was sealed with another key or none: give every gateway the same key file."),
    ALTERED("it bears a peer's id, but was altered on the way, or sealed for another recipient."),
    REPLAYED("it was seen before: someone replays our traffic, or the network duplicates it."),
    STALE(
        "it is from before this start: a recording, or a peer that has yet to notice the restart."),
    OVERSIZED(
        "its TCP frame has an impossible length: that is no gateway, or the stream is damaged."),
    TOO_MANY_PEERS("this gateway has " + MAX_REMOTES + " links already.");

    private final String explanation;

    Refusal(String explanation) {
      this.explanation = explanation;
    }
  }

  static final int MAX_REMOTES = 128;

  private static final Logger LOG = LoggerFactory.getLogger(Tunnel.class);

  final Seal seal;
  final Greeter greeter;
  final TcpWays tcp;
  final ThreadFactory threads;

  /** For sealed batches: few of the many lanes are sending at any moment. */
  final Queue<Datagrams> spareBatches = new ConcurrentLinkedQueue<>();

  private final TunnelSettings settings;
  private final Listener listener;
  private final Clock clock = new Clock();
  private final UdpPort port;
  private final Opener opener;
  private final Refusals<Refusal> refusals = new Refusals<>(Refusal.class, LOG::warn);
  private final Map<Long, Remote> remotes = new LinkedHashMap<>();
  private final Map<InetSocketAddress, Dialer> dialers = new LinkedHashMap<>();
  private final List<Pipe> pipes = new ArrayList<>();
  private volatile @Nullable Ticker ticker;
  private @Nullable Remote lastHeard;
  private int dialerIds;
  private long upkeepAtNs;

  /**
   * Opens the sockets; nothing happens on them until {@link #start}.
   *
   * @throws IOException with the cause and the remedy
   */
  public Tunnel(
      TunnelSettings settings, Listener listener, ThreadFactory threads, Counters counters)
      throws IOException {
    this.settings = settings;
    this.listener = listener;
    this.threads = threads;
    seal = new Seal(settings.key(), "tunnel");
    opener = new Opener(seal, counters);
    greeter = new Greeter(settings, seal);

    port =
        new UdpPort(
            settings.local(), settings.transport(), threads, counters, new ThrottledLog(LOG));
    tcp = new TcpWays(this, threads);
  }

  /** Begins to take calls. */
  public void start() throws IOException {
    if (settings.site()) {
      tcp.listen(port.localAddress());
    }
    ticker = port.start(new Handler(), clock);
    wake();
  }

  /** Sets whom to dial, by name or address. A pipe outlives its address's place in the list. */
  public synchronized void dial(Collection<InetSocketAddress> targets) {
    dialers.keySet().retainAll(targets);
    targets.forEach(
        target -> dialers.computeIfAbsent(target, _ -> new Dialer(this, ++dialerIds, target)));
    upkeepAtNs = 0;
    wake();
  }

  /** Returns this end's id, which is new at each start. */
  public long run() {
    return seal.run();
  }

  /** Returns the clock of the times that handlers are given and return. */
  public Clock clock() {
    return clock;
  }

  public UdpPort port() {
    return port;
  }

  /** Returns how many packets were refused, by reason. */
  public Map<String, Long> refusals() {
    return refusals.counts();
  }

  /** Closes the sockets, and waits for the threads to end. */
  public void close() {
    port.close();
    tcp.close();
  }

  void wake() {
    Ticker started = ticker;
    if (started != null) {
      started.wake();
    }
  }

  Way udpTo(InetSocketAddress address) {
    return new Way.Udp(port.outlet(), address);
  }

  /** Only a socket on IPv6's wildcard address serves both families. */
  boolean reachesByUdp(InetAddress address) {
    InetAddress local = settings.local().getAddress();
    return local.getClass() == address.getClass()
        || (local instanceof Inet6Address && local.isAnyLocalAddress());
  }

  /** Operators give every gateway the same list, which then names each to itself. */
  boolean isListeningAt(InetSocketAddress address) {
    InetSocketAddress local = port.localAddress();
    // A wrong no is harmless: our own greetings are ignored.
    return address.equals(local)
        || (address.getPort() == local.getPort()
            && local.getAddress().isAnyLocalAddress()
            && ThisHost.has(address.getAddress(), false));
  }

  /** Takes a sealed datagram. */
  synchronized Outcome receive(ByteBuffer datagram, Way way) {
    long nowNs = clock.nanoTime();
    boolean greets = Seal.isGreeting(datagram);
    return switch (opener.open(datagram, nowNs)) {
      case DATA -> onData(way, nowNs);
      case GREETING -> onGreeting(opener.greeting(), way, nowNs);
      case UNPROVEN -> refuse(Refusal.STALE, way);
      case REPLAYED -> refuse(Refusal.REPLAYED, way);
      case OWN -> Outcome.REFUSED;
      case UNAUTHENTIC -> {
        // Data for our last run cannot be told from data under another key; its greetings can.
        boolean sealed = Seal.isSealed(datagram);
        yield refuse(
            sealed && remotes.containsKey(opener.run())
                ? Refusal.ALTERED
                : sealed && !greets ? Refusal.STALE : Refusal.WRONG_KEY,
            way);
      }
    };
  }

  Outcome refuse(Refusal refusal, Way way) {
    refusals.add(refusal, NetUtil.toSocketAddressString(way.address()), refusal.explanation);
    return Outcome.REFUSED;
  }

  private Outcome onData(Way way, long nowNs) {
    Remote remote =
        lastHeard != null && lastHeard.run == opener.run() ? lastHeard : remotes.get(opener.run());
    lastHeard = remote;
    Pipe pipe = remote == null ? null : remote.pipe;
    PacketHandler handler = pipe == null ? null : pipe.handler;
    if (pipe != null && handler != null) {
      pipe.remote.heardAtNs = nowNs;
      pipe.dueNs = 0;
      handler.onDatagram(opener.content(), way.address(), nowNs);
    }
    return Outcome.PROVEN;
  }

  private Outcome onGreeting(Greeting greeting, Way way, long nowNs) {
    Hail hail = Hail.read(opener.content());
    if (hail == null) {
      return refuse(Refusal.ALTERED, way);
    }
    Remote remote = remotes.get(greeting.run());
    if (remote == null && remotes.size() >= MAX_REMOTES) {
      return refuse(Refusal.TOO_MANY_PEERS, way);
    }
    if (greeting.asking()) {
      greeter.answer(way, greeting, hail, nowNs);
    }
    if (remote == null && greeting.echoes()) {
      remote = new Remote(greeter, greeting, hail, way, settings.transport().mtu());
      List.copyOf(remotes.values()).stream()
          .filter(old -> old.isAt(way))
          .forEach(old -> end(old, "it has restarted"));
      remotes.put(remote.run, remote);
    }
    if (remote == null) {
      return Outcome.UNPROVEN;
    }
    remote.onGreeting(greeting, hail, way, nowNs);
    if (!greeting.asking() && greeting.echoes() && hail.dialer() != 0) {
      onDialed(hail.dialer(), remote, nowNs);
    }
    upkeepAtNs = 0;
    return Outcome.PROVEN;
  }

  /**
   * The answer may be a third party's, to a copy of our question: so a peer that still answers
   * stays.
   */
  private void onDialed(int id, Remote remote, long nowNs) {
    for (Dialer dialer : dialers.values()) {
      if (dialer.id == id) {
        if (dialer.remote != null && dialer.remote != remote && !dialer.remote.isReached(nowNs)) {
          end(dialer.remote, "it has restarted");
        }
        dialer.remote = remote;
      }
    }
  }

  private synchronized long poll() {
    long nowNs = clock.nanoTime();
    if (nowNs >= upkeepAtNs) {
      upkeepAtNs = upkeep(nowNs);
    }
    long deadlineNs = upkeepAtNs;
    for (int i = pipes.size() - 1; i >= 0; i--) {
      Pipe pipe = pipes.get(i);
      PacketHandler handler = pipe.handler;
      if (pipe.detached) {
        pipes.remove(i);
      } else if (handler != null) {
        if (pipe.woken.getAndSet(false) || nowNs >= pipe.dueNs) {
          pipe.dueNs = handler.poll();
        }
        deadlineNs = Math.min(deadlineNs, pipe.dueNs);
      }
    }
    return deadlineNs;
  }

  private long upkeep(long nowNs) {
    long deadlineNs = Long.MAX_VALUE;
    for (Remote remote : List.copyOf(remotes.values())) {
      if (nowNs - remote.heardAtNs > Remote.SILENCE_LIMIT_NS) {
        end(remote, "it is silent");
        continue;
      }
      if (remote.hasShrunk(nowNs)) {
        closePipe(remote, "the path now takes only shorter packets");
      }
      int size = remote.pipe == null ? remote.sizeFound(nowNs) : 0;
      Pipe opened = size == 0 ? null : new Pipe(this, remote, size);
      remote.pipe = opened == null ? remote.pipe : opened;
      deadlineNs = Math.min(deadlineNs, remote.poll(nowNs));
      if (opened != null) {
        pipes.add(opened);
        listener.onOpened(opened);
      }
    }
    for (Dialer dialer : dialers.values()) {
      deadlineNs = Math.min(deadlineNs, dialer.poll(nowNs));
    }
    return deadlineNs;
  }

  private void end(Remote remote, String why) {
    remotes.remove(remote.run, remote);
    lastHeard = null;
    closePipe(remote, why);
  }

  private void closePipe(Remote remote, String why) {
    Pipe pipe = remote.pipe;
    remote.pipe = null;
    if (pipe != null) {
      listener.onClosed(pipe, why);
    }
  }

  /** What a datagram has shown of its sender. */
  enum Outcome {
    PROVEN,
    UNPROVEN,
    REFUSED
  }

  private final class Handler implements PacketHandler {
    private @Nullable Way lastWay;

    @Override
    public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
      Way way = lastWay != null && lastWay.address().equals(from) ? lastWay : udpTo(from);
      lastWay = way;
      receive(datagram, way);
    }

    @Override
    public boolean endsRound(ByteBuffer last) {
      return false;
    }

    @Override
    public long poll() {
      return Tunnel.this.poll();
    }
  }
}
