package io.fjm2.system;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fjm2.testing.Child;
import io.fjm2.testing.Lan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A test LAN and the processes on it, which end with it. */
final class Site implements AutoCloseable {
  private final Lan lan;
  private final List<Child> children = new ArrayList<>();

  Site(int hosts) throws IOException {
    lan = new Lan(hosts);
  }

  /** Skips the test, by name, if a program is not installed. */
  static void assumeInstalled(String program) throws IOException, InterruptedException {
    try (Child which = new Child(List.of("sh", "-c", "command -v \"$0\"", program))) {
      assumeTrue(which.awaitExit() == 0, "needs " + program);
    }
  }

  Child start(String host, List<String> command) throws IOException {
    children.add(lan.on(host, command));
    return children.get(children.size() - 1);
  }

  /** Starts a class of the tests in a JVM with a 256 MiB heap. */
  Child start(String host, Class<?> main, Object... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            Child.java(main, Stream.of(arguments).map(String::valueOf).toArray(String[]::new)));
    command.add(1, "-Xmx256m");
    return start(host, command);
  }

  /** Runs a shell script on a host and returns what it printed. */
  String run(String host, String script) throws IOException, InterruptedException {
    return start(host, List.of("sh", "-ec", script)).awaitSuccess().out();
  }

  /** Applies one of the test network's impairments, such as {@code loss h2 5}. */
  void impair(String... words) throws IOException, InterruptedException {
    start(
            "h1",
            Stream.concat(Stream.of(System.getProperty("fjm2.testnet")), Stream.of(words)).toList())
        .awaitSuccess();
  }

  /** Returns one of a host's kernel counters, such as {@code UdpRcvbufErrors}. */
  long counter(String host, String name) throws IOException, InterruptedException {
    return Long.parseLong(run(host, "nstat -asz " + name + " | awk 'NR > 1 { print $2 }'").strip());
  }

  void signal(Child child, String signal) throws IOException, InterruptedException {
    run("h1", "kill -" + signal + " " + child.pid());
  }

  @Override
  public void close() {
    children.forEach(Child::close);
    lan.close();
  }
}
