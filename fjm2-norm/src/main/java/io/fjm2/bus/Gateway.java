package io.fjm2.bus;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.Claims;
import io.fjm2.bus.core.CoreHost;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.bus.core.Relay;
import io.fjm2.bus.core.RelayPort;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.tunnel.Pipe;
import io.fjm2.norm.tunnel.Tunnel;
import io.fjm2.norm.tunnel.TunnelSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Joins one LAN's domain to other sites, and to lone clients, through a tunnel. Safe for any
 * thread.
 */
public final class Gateway {
  /**
   * One link, as it is now.
   *
   * @param pipe what carries it
   * @param up whether the other end is there, with the interests in place
   * @param counters of this end's node
   * @param traffic as {@link RelayPort#traffic} gives it
   */
  public record LinkState(
      Pipe pipe, boolean up, Counters counters, List<RelayPort.Traffic> traffic) {}

  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);
  private static final String CLAIM = Claims.OF_ONE_SITE + "gateway";
  private static final long DRAIN_LIMIT_NS = SECONDS.toNanos(3);
  private static final long SETTLE_LIMIT_NS = SECONDS.toNanos(5);

  private final Relay relay = new Relay(Runtime.getRuntime().maxMemory() / 3);
  private final Map<Pipe, Port> links = new ConcurrentHashMap<>();
  private final Fjm2Url url;
  private final NodeKey linkKey;
  private final Consumer<String> onFault;
  private final Port lan;
  private final Tunnel tunnel;
  private volatile boolean closing;

  /**
   * Joins the LAN, and begins to take calls.
   *
   * @param linkOptions a URL whose options apply to the links
   * @param onFault hears why the gateway cannot go on, and should close it
   * @throws IOException with the cause and the remedy
   */
  public Gateway(
      Fjm2Url url, Fjm2Url linkOptions, TunnelSettings settings, Consumer<String> onFault)
      throws IOException {
    this.url = url;
    this.onFault = onFault;
    NodeKey key = NodeKey.of(url);
    if (key.inVm() || !key.gateway().isEmpty()) {
      throw new IOException(url + " names no LAN: give the URL that the site's applications use.");
    }
    linkKey = NodeKey.of(linkOptions).with(key.terms());
    lan = new Port(null, key);
    Tunnel opened = null;
    try {
      claimLan();
      ThreadFactory threads =
          Threads.named("fjm2-tunnel", Thread.MAX_PRIORITY, (thread, cause) -> crash(cause));
      opened = new Tunnel(settings, new Links(), threads, new Counters());
      opened.start();
    } catch (IOException | RuntimeException e) {
      lan.node.stop();
      if (opened != null) {
        opened.close();
      }
      throw e;
    }
    tunnel = opened;
  }

  public Tunnel tunnel() {
    return tunnel;
  }

  /** While paused, the publishers of every topic that would cross are held back. */
  public void setPaused(boolean paused) {
    relay.setPaused(paused);
  }

  public List<LinkState> links(int mostTopics) {
    return links.entrySet().stream()
        .map(link ->
            new LinkState(
                link.getKey(),
                link.getValue().port().isLinked(),
                link.getValue().node.counters,
                link.getValue().port().traffic(mostTopics)))
        .toList();
  }

  /** Takes no more, delivers for a short time what it holds, and says goodbye on every side. */
  public void close() {
    closing = true;
    relay.setPaused(true);
    List<Port> ports = Stream.concat(Stream.of(lan), links.values().stream()).toList();
    lan.node.awaitQuietly(
        () -> ports.stream().allMatch(port -> port.node.core.isIdle()), DRAIN_LIMIT_NS);
    ports.stream().map(Port::stopApart).toList().forEach(CompletableFuture::join);
    tunnel.close();
  }

  private void claimLan() throws IOException {
    Node node = lan.node;
    node.awaitQuietly(() -> node.fault() != null || node.core.knowsInterests(), SETTLE_LIMIT_NS);
    BusException fault = node.fault();
    if (fault != null) {
      throw new IOException(fault.getMessage(), fault);
    }
    Claims.Held claim;
    try {
      claim = node.core.claim(CLAIM, () -> node.events.post(() -> onFault.accept(taken())));
    } catch (IllegalStateException e) {
      throw new IOException(taken(), e);
    }
    node.awaitQuietly(() -> node.core.isSettled(claim.version()), SETTLE_LIMIT_NS);
  }

  private String taken() {
    return "This LAN already has a gateway for "
        + url
        + lan.node.core.claimant(CLAIM).map(name -> ", the node " + name).orElse("")
        + ": stop that one first, or, if it has died, wait 10 s.";
  }

  private void crash(Throwable cause) {
    LOG.error("The gateway cannot go on", cause);
    onFault.accept(cause.toString());
  }

  /** The node on the LAN, or at our end of one pipe. */
  private final class Port implements Role {
    final Node node;
    private final @Nullable Pipe pipe;
    private volatile @Nullable RelayPort port;
    private volatile boolean up;

    Port(@Nullable Pipe pipe, NodeKey key) throws IOException {
      this.pipe = pipe;
      try {
        node = Node.start(key, this);
      } catch (BusException e) {
        throw new IOException(e.getMessage(), e);
      }
    }

    RelayPort port() {
      return requireNonNull(port);
    }

    CompletableFuture<Void> stopApart() {
      return CompletableFuture.runAsync(node::stop, task -> new Thread(task, "fjm2-stop").start());
    }

    @Override
    public Wiring wire(
        NodeKey key, Counters counters, ThrottledLog log, Thread.UncaughtExceptionHandler onCrash)
        throws IOException {
      return pipe == null
          ? Role.super.wire(key, counters, log, onCrash)
          : new PipeWiring(pipe, onCrash);
    }

    @Override
    public BusCore newCore(
        CoreSettings settings, CoreHost host, RandomGenerator random, Counters counters) {
      Relay.Side side = pipe != null && pipe.isSite() ? Relay.Side.SITE : Relay.Side.LOCAL;
      String name = pipe == null ? "LAN beyond the link" : "link to " + pipe.name();
      port = relay.open(name, side, settings, host, random, counters);
      return port().core;
    }

    @Override
    public void onLinked(boolean linked, boolean goodbye) {
      if (pipe != null && linked) {
        up = true;
        LOG.info(
            "link up: {} by {}, with packets of {} bytes",
            pipe,
            pipe.isTcp() ? "TCP" : "UDP",
            pipe.datagramSize() + Seal.OVERHEAD_BYTES);
      } else if (pipe != null) {
        logDown(goodbye ? "it has stopped" : "it has been silent for 10 s");
      }
    }

    @Override
    public void onFault(BusException fault) {
      if (pipe != null && fault.getCause() == null) {
        port().close(); // the other end disagrees, and the log says on what
      } else {
        onFault.accept(requireNonNull(fault.getMessage()));
      }
    }

    void logDown(String why) {
      if (up) {
        up = false;
        LOG.warn("link down: {}: {}", pipe, why);
      }
    }
  }

  private final class Links implements Tunnel.Listener {
    @Override
    public void onOpened(Pipe pipe) {
      try {
        if (!closing) {
          links.put(pipe, new Port(pipe, linkKey));
        }
      } catch (IOException e) {
        crash(e);
      }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // it needs this thread to say goodbye
    public void onClosed(Pipe pipe, String why) {
      Port link = links.remove(pipe);
      if (link != null) {
        link.logDown(why);
        link.port().close();
        link.stopApart();
      }
    }
  }
}
