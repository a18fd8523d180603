package io.fjm2.testing;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Separate hosts on a private network. It takes root: elsewhere, a test that asks for one is
 * skipped.
 */
public final class Lan implements AutoCloseable {
  public static final String URL = "fjm2://239.255.70.2:17002";

  private final String script;

  /** Keeps the network alive. */
  private final Child holder;

  public Lan(int hosts) throws IOException {
    this("lan", Integer.toString(hosts));
  }

  private Lan(String... shape) throws IOException {
    script = findScript().toString();
    holder =
        new Child(
            Stream.of(List.of(script), List.of(shape), List.of("sh", "-c", "echo built; cat"))
                .flatMap(List::stream)
                .toList());
    await().until(() -> holder.out().contains("built") || !holder.isAlive());
    assumeTrue(holder.isAlive(), () -> "needs network namespaces: " + holder.err());
  }

  /** Returns three LANs whose gateways share a WAN, as {@code testnet wan} describes. */
  public static Lan wan() throws IOException {
    return new Lan("wan");
  }

  /**
   * A relative path is looked for here and in each folder above, since a test runs in its module.
   */
  private static Path findScript() {
    assumeTrue(
        System.getProperty("user.name").equals("root"), "needs root, for network namespaces");
    String name = System.getProperty("fjm2.testnet", "benchmarks/testnet");
    Optional<Path> script =
        Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .map(folder -> folder.resolve(name))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(script.isPresent(), "needs the script " + name);
    return script.orElseThrow();
  }

  /** Starts a command on a host: h1, h2 and so on. */
  public Child on(String host, List<String> command) throws IOException {
    List<String> start =
        List.of("nsenter", "-t", Long.toString(holder.pid()), "-m", "-n", script, "on", host);
    return new Child(Stream.concat(start.stream(), command.stream()).toList());
  }

  public void setLink(String host, boolean up) throws IOException, InterruptedException {
    run(host, "ip link set eth0 " + (up ? "up" : "down"));
  }

  /** Runs a shell script on a host. It may call {@code testnet}, to impair the network. */
  public void run(String host, String lines) throws IOException, InterruptedException {
    String withTestnet = "testnet() { \"$0\" \"$@\"; }\n" + lines;
    try (Child shell = on(host, List.of("sh", "-ec", withTestnet, script))) {
      shell.awaitSuccess();
    }
  }

  @Override
  public void close() {
    holder.close();
  }
}
