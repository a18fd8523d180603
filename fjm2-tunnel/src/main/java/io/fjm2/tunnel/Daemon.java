package io.fjm2.tunnel;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.LogText;
import io.fjm2.api.admin.AdminToken;
import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.Exchange;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.api.admin.TopicReport;
import io.fjm2.bus.Gateway;
import io.fjm2.bus.core.RelayPort;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.norm.tunnel.Pipe;
import io.fjm2.norm.tunnel.TunnelSettings;
import io.fjm2.tunnel.admin.AdminClient;
import io.fjm2.tunnel.admin.Managed;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway, and what its admin may ask of it. */
final class Daemon implements Managed {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  private final Arguments arguments;
  private final String name;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final Gateway gateway;
  private final @Nullable AdminClient admin;
  private volatile @Nullable String failure;
  private volatile boolean paused;

  /** Starts it; the exception names the cause and the remedy. */
  Daemon(Arguments arguments) throws IOException {
    this.arguments = arguments;
    name = arguments.name == null ? hostName() : arguments.name;
    SharedKey key = SharedKey.read(arguments.keyFile);
    URI adminUrl = arguments.admin;
    Path tokenFile = arguments.adminTokenFile;
    if (tokenFile != null && key.isWrittenAs(AdminToken.read(tokenFile).text())) {
      throw new IOException(
          "The admin's token is the traffic key, which the admin must never hold: make another with keygen.");
    }
    InetSocketAddress listen =
        new InetSocketAddress(arguments.listen.getHostString(), arguments.listen.getPort());
    if (listen.isUnresolved()) {
      throw new IOException(
          "Cannot resolve " + listen.getHostString() + ": give --listen an address of this host.");
    }
    gateway =
        new Gateway(
            arguments.lan,
            arguments.linkOptions,
            new TunnelSettings(
                name, listen, true, key, TransportSettings.of(arguments.linkOptions)),
            this::fail);
    gateway.tunnel().dial(arguments.peers);
    try {
      admin =
          adminUrl == null || tokenFile == null
              ? null
              : AdminClient.start(adminUrl, tokenFile, arguments.announcePort, this);
    } catch (IOException e) {
      gateway.close();
      throw e;
    }
    LOG.info(
        "{} is listening on {} with {}.",
        LogText.printable(name),
        NetUtil.toSocketAddressString(listen),
        gateway.tunnel().port().name());
  }

  /** Waits until it has failed, or has been told to stop. */
  void awaitEnd() throws InterruptedException {
    ended.await();
  }

  Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  void close() {
    if (admin != null) {
      admin.close();
    }
    gateway.close();
    LOG.info("Stopped.");
  }

  @Override
  public DaemonReport report() {
    Runtime jvm = Runtime.getRuntime();
    return new DaemonReport(
        gateway.tunnel().run(),
        name,
        arguments.lan.toString(),
        arguments.listen.getHostString(),
        arguments.listen.getPort(),
        paused,
        jvm.totalMemory() - jvm.freeMemory(),
        jvm.maxMemory(),
        ProcessHandle.current().info().totalCpuDuration().map(Duration::toNanos).orElse(0L),
        gateway.tunnel().refusals(),
        gateway.links(Exchange.MAX_TOPICS).stream().map(Daemon::report).toList());
  }

  private static LinkReport report(Gateway.LinkState link) {
    Pipe pipe = link.pipe();
    RelayPort.Traffic in = link.traffic().get(0);
    RelayPort.Traffic out = link.traffic().get(1);
    long repairs =
        link.counters().get(Counter.REPAIRS_SENT) + link.counters().get(Counter.PARITY_SENT);
    return new LinkReport(
        pipe.run(),
        pipe.name(),
        NetUtil.toSocketAddressString(pipe.address()),
        pipe.isTcp() ? LinkReport.Transport.TCP : LinkReport.Transport.UDP,
        link.up(),
        pipe.datagramSize() + Seal.OVERHEAD_BYTES,
        out.bytes(),
        in.bytes(),
        out.messages(),
        in.messages(),
        link.counters().get(Counter.DATA_SENT) + repairs,
        repairs,
        NANOSECONDS.toMicros(pipe.roundTripNs()),
        link.traffic().stream().skip(2).map(Daemon::report).toList());
  }

  private static TopicReport report(RelayPort.Traffic topic) {
    return new TopicReport(
        topic.topic(),
        topic.outward() ? TopicReport.Direction.SENT : TopicReport.Direction.RECEIVED,
        topic.messages(),
        topic.bytes());
  }

  @Override
  public void setPeers(List<String> hostPorts) {
    List<InetSocketAddress> peers = new ArrayList<>(arguments.peers);
    for (String hostPort : hostPorts) {
      try {
        peers.add(TunnelSettings.address(hostPort));
      } catch (IllegalArgumentException e) {
        LOG.warn("The admin lists a peer that is no address: {}", LogText.printable(hostPort));
      }
    }
    gateway.tunnel().dial(peers);
  }

  @Override
  public void setPaused(boolean value) {
    paused = value;
    gateway.setPaused(value);
  }

  @Override
  public void stop() {
    ended.countDown();
  }

  private void fail(String cause) {
    failure = cause;
    ended.countDown();
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "gateway";
    }
  }
}
