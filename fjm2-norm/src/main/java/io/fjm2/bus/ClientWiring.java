package io.fjm2.bus;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.norm.tunnel.Pipe;
import io.fjm2.norm.tunnel.Tunnel;
import io.fjm2.norm.tunnel.TunnelSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The wiring of a lone node that joins a site through its gateway. */
final class ClientWiring extends PipeWiring {
  private static final Logger LOG = LoggerFactory.getLogger(ClientWiring.class);

  /** Time for UDP to be given up, and TCP to connect. */
  private static final long CONNECT_LIMIT_S = 6;

  private final Tunnel tunnel;

  private ClientWiring(Pipe first, Thread.UncaughtExceptionHandler onCrash) {
    super(first, onCrash);
    tunnel = first.tunnel();
  }

  /** Waits for the gateway, since the size of the node's datagrams depends on the path. */
  static ClientWiring connect(
      NodeKey key,
      ThreadFactory threads,
      Counters counters,
      Thread.UncaughtExceptionHandler onCrash)
      throws IOException {
    if (key.transport().keyFile().isEmpty()) {
      throw new IOException(
          "A gateway takes only sealed traffic: set keyFile to the file that its --key-file has.");
    }
    InetSocketAddress gateway;
    InetAddress anyLocal;
    try {
      gateway = TunnelSettings.address(key.gateway());
      anyLocal =
          InetAddress.getByAddress(
              new byte[InetAddress.getByName(gateway.getHostString()).getAddress().length]);
    } catch (UnknownHostException | IllegalArgumentException e) {
      throw new IOException(
          "Cannot find the gateway "
              + key.gateway()
              + " ("
              + e.getMessage()
              + "): check the option.",
          e);
    }
    TunnelSettings settings =
        new TunnelSettings(
            "client " + ProcessHandle.current().pid(),
            new InetSocketAddress(anyLocal, 0),
            false,
            SharedKey.read(Path.of(key.transport().keyFile())),
            key.transport());
    Calls calls = new Calls(onCrash);
    Tunnel tunnel = new Tunnel(settings, calls, threads, counters);
    try {
      tunnel.start();
      tunnel.dial(List.of(gateway));
      return calls.wiring.orTimeout(CONNECT_LIMIT_S, SECONDS).join();
    } catch (CompletionException e) {
      tunnel.close();
      throw new IOException(
          "No answer from the gateway "
              + key.gateway()
              + ": check that fjm2d runs there with the same key, and that UDP or TCP reaches it.",
          e);
    }
  }

  @Override
  public void stop() throws InterruptedException {
    try {
      super.stop();
    } finally {
      tunnel.close();
    }
  }

  private static final class Calls implements Tunnel.Listener {
    final CompletableFuture<ClientWiring> wiring = new CompletableFuture<>();
    private final Thread.UncaughtExceptionHandler onCrash;
    private int datagramSize;

    Calls(Thread.UncaughtExceptionHandler onCrash) {
      this.onCrash = onCrash;
    }

    @Override
    public void onOpened(Pipe pipe) {
      LOG.info("Joining a site through {} by {}.", pipe, pipe.isTcp() ? "TCP" : "UDP");
      if (!wiring.isDone()) {
        datagramSize = pipe.datagramSize();
        wiring.complete(new ClientWiring(pipe, onCrash));
      } else if (pipe.datagramSize() < datagramSize) {
        onCrash.uncaughtException(
            Thread.currentThread(),
            new IOException("the path to the gateway now takes only shorter packets"));
      } else if (!wiring.isCompletedExceptionally()) {
        wiring.join().switchTo(pipe);
      }
    }

    @Override
    public void onClosed(Pipe pipe, String why) {
      LOG.warn("Lost the gateway {}: {}.", pipe, why);
    }
  }
}
