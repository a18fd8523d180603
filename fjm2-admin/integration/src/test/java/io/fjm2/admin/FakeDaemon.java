package io.fjm2.admin;

import io.fjm2.api.admin.DaemonReport;
import io.fjm2.api.admin.LinkReport;
import io.fjm2.tunnel.admin.AdminClient;
import io.fjm2.tunnel.admin.Managed;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A real client of the admin, on a daemon that only notes what it is told. */
final class FakeDaemon implements Managed, AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final int port = 20_000 + COUNT.incrementAndGet();
  // Negative, and too large for a JavaScript number.
  final long runId = Long.MIN_VALUE + port;
  final String id = HexFormat.of().toHexDigits(runId);
  final String address = Admin.HOST + ":" + port;
  final String name;

  volatile Supplier<List<LinkReport>> links = List::of;
  volatile List<String> peers = List.of();
  volatile boolean paused;
  volatile boolean stopped;
  private final AdminClient client;

  FakeDaemon(String name, URI admin, Path tokenFile) throws IOException {
    this.name = name;
    client = AdminClient.start(admin, tokenFile, this);
  }

  @Override
  public DaemonReport report() {
    return new DaemonReport(
        runId,
        name,
        "fjm2://239.255.70.2:17002",
        "0.0.0.0",
        port,
        paused,
        20 << 20,
        64 << 20,
        System.nanoTime() / 4,
        Map.of("wrong_key", 0L),
        links.get());
  }

  @Override
  public void setPeers(List<String> hostPorts) {
    peers = hostPorts;
  }

  @Override
  public void setPaused(boolean paused) {
    this.paused = paused;
  }

  @Override
  public void stop() {
    close();
    stopped = true;
  }

  @Override
  public void close() {
    client.close();
  }
}
