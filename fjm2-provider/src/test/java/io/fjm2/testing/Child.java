package io.fjm2.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** A process that a test starts, with its output collected. Closing it kills it. */
public final class Child implements AutoCloseable {
  public static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

  private static final Duration PATIENCE = Duration.ofSeconds(40);

  private final Process process;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final List<Thread> collectors;

  public Child(List<String> command) throws IOException {
    process = new ProcessBuilder(command).start();
    collectors =
        List.of(collect(process.getInputStream(), out), collect(process.getErrorStream(), err));
  }

  /** Returns the command line of a JVM that starts quickly. */
  public static List<String> java(String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return Stream.concat(Stream.of(java, QUICK_COMPILER, "-XX:+UseSerialGC"), Stream.of(arguments))
        .toList();
  }

  /** Returns the command line that runs a class of the tests. */
  public static List<String> java(Class<?> main, String... arguments) {
    List<String> start =
        java(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    return Stream.concat(start.stream(), Stream.of(arguments)).toList();
  }

  private static Thread collect(InputStream from, OutputStream to) {
    Thread thread = new Thread(new FutureTask<>(() -> from.transferTo(to)));
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String out() {
    return out.toString(UTF_8);
  }

  public String err() {
    return err.toString(UTF_8);
  }

  /** Writes the whole of its standard input. */
  public Child input(byte[] bytes) throws IOException {
    try (OutputStream in = process.getOutputStream()) {
      in.write(bytes);
    }
    return this;
  }

  /** Pauses the process, or lets it go on. A test that asks is skipped where there is no kill. */
  public void setPaused(boolean paused) throws IOException, InterruptedException {
    assumeTrue(File.separatorChar == '/', "needs kill, to pause a process");
    try (Child kill =
        new Child(List.of("sh", "-c", (paused ? "kill -STOP " : "kill -CONT ") + pid()))) {
      kill.awaitSuccess();
    }
  }

  /** Ends it as kill -9 does, and returns once it is gone. */
  public void kill() throws InterruptedException {
    process.toHandle().destroyForcibly();
    awaitExit();
  }

  public void tell(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Waits for text on either output. */
  public Child awaitText(String text) {
    return awaitText(text, PATIENCE);
  }

  public Child awaitText(String text, Duration patience) {
    await()
        .atMost(patience)
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> (out() + err()).contains(text) || collectors.stream().noneMatch(Thread::isAlive));
    assertThat(out() + err()).contains(text);
    return this;
  }

  /** Returns the exit code, once all output is in. */
  public int awaitExit() throws InterruptedException {
    return awaitExit(PATIENCE);
  }

  private int awaitExit(Duration patience) throws InterruptedException {
    assertThat(process.waitFor(patience.toSeconds(), SECONDS)).as("exit, after %s", err()).isTrue();
    for (Thread collector : collectors) {
      collector.join(PATIENCE.toMillis());
    }
    return process.exitValue();
  }

  public Child awaitSuccess() throws InterruptedException {
    return awaitSuccess(PATIENCE);
  }

  public Child awaitSuccess(Duration patience) throws InterruptedException {
    assertThat(awaitExit(patience)).as("the exit code, after %s", err()).isZero();
    return this;
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
