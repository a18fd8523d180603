package io.fjm2.race.runner;

import io.fjm2.race.Wan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A private LAN, which lasts until it is closed or this JVM ends. */
final class Network implements AutoCloseable {
  // Aeron keeps its buffers in /dev/shm: a private one goes away with the network.
  private static final String HOLD = "mount -t tmpfs tmpfs /dev/shm && echo ready && exec cat";

  private final String testnet;
  private final boolean wan;
  private final Process holder;

  /** Takes the number of hosts on a LAN, unless it is to be a WAN. */
  Network(Path testnet, int hosts, boolean wan) throws IOException {
    this.wan = wan;
    this.testnet = testnet.toString();
    List<String> line =
        new ArrayList<>(
            wan
                ? List.of(this.testnet, "wan")
                : List.of(this.testnet, "lan", Integer.toString(hosts)));
    line.addAll(List.of("sh", "-c", HOLD));
    holder = new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    if (!"ready".equals(holder.inputReader().readLine())) {
      throw new IOException("Cannot make a test network: that takes Linux, root and iproute2.");
    }
  }

  /** Returns the command line that runs a command on a host, in this working directory. */
  List<String> on(int host, List<String> command) {
    return inside("on", host, command);
  }

  /** Runs a command on a host and returns what it printed. */
  String run(int host, String... command) throws IOException, InterruptedException {
    return execute(on(host, List.of(command)));
  }

  /** Applies {@code wire}, {@code loss} or {@code rate} to a host. */
  void impair(String how, int host, String... arguments) throws IOException, InterruptedException {
    execute(inside(how, host, List.of(arguments)));
  }

  /** Limits both directions of a host's link, so that every copy that a broker sends takes time. */
  void limit(int host, String rate) throws IOException, InterruptedException {
    impair("rate", host, rate);
    run(
        host,
        "sh",
        "-ec",
        "tc qdisc replace dev eth0 root tbf burst 32k latency 100ms rate " + rate);
  }

  private List<String> inside(String verb, int host, List<String> arguments) {
    List<String> line = new ArrayList<>();
    line.addAll(List.of("nsenter", "--target=" + holder.pid(), "--net", "--mount", "--wd"));
    line.addAll(List.of(testnet, verb, wan ? Wan.name(host) : "h" + host));
    line.addAll(arguments);
    return line;
  }

  private static String execute(List<String> line) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", line) + " failed: " + output.strip());
    }
    return output;
  }

  @Override
  public void close() throws IOException {
    holder.getOutputStream().close();
  }
}
