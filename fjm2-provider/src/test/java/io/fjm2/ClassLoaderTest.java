package io.fjm2;

import static jakarta.jms.Session.AUTO_ACKNOWLEDGE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A container deploys and undeploys an application again and again, on threads that live on. */
class ClassLoaderTest {
  /** The application. It runs in a loader of its own, with its own copy of every library. */
  public static final class Application implements Callable<Object> {
    private final String url;
    private final boolean closeFactory;

    public Application(String url, boolean closeFactory) {
      this.url = url;
      this.closeFactory = closeFactory;
    }

    @Override
    public Object call() throws Exception {
      Fjm2ConnectionFactory factory = new Fjm2ConnectionFactory(url);
      CompletableFuture<Message> heard = new CompletableFuture<>();
      try (JMSContext context = factory.createContext();
          JMSContext listening = context.createContext(AUTO_ACKNOWLEDGE)) {
        Destination queue = context.createTemporaryQueue();
        listening.createConsumer(queue, "p = 1").setMessageListener(heard::complete);
        context.createProducer().setProperty("p", 1).send(queue, (Serializable) "hello");
        return heard.get(10, SECONDS).getBody(String.class);
      } finally {
        if (closeFactory) {
          factory.close();
        }
      }
    }
  }

  /** The container, in a JVM of its own so that nothing of another test is counted. */
  public static void main(String[] args) throws Exception {
    Set<String> before = resources();
    List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < Integer.parseInt(args[1]); i++) {
      loaders.add(deploy(args[0], true));
      assertThat(resources())
          .as("sockets and MBeans just after a factory's close")
          .isSubsetOf(before);
    }
    loaders.add(deploy(args[0], false));
    await().untilAsserted(() -> assertThat(resources()).isSubsetOf(before));
    await()
        .untilAsserted(() ->
            assertThat(Thread.getAllStackTraces().keySet())
                .map(Thread::getName)
                .noneMatch(name -> name.matches("(?i).*(fjm2|netty|EventExecutor).*")));
    // A thread-local or a shutdown hook would keep its loader.
    await()
        .untilAsserted(() -> {
          System.gc();
          assertThat(loaders).allMatch(loader -> loader.refersTo(null));
        });
  }

  private static WeakReference<ClassLoader> deploy(String url, boolean closeFactory)
      throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    // It is left open, as a lingering node may still need classes; collection closes it.
    ClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    Object application =
        loader
            .loadClass(Application.class.getName())
            .getConstructors()[0]
            .newInstance(url, closeFactory);
    assertThat(((Callable<?>) application).call()).isEqualTo("hello");
    return new WeakReference<>(loader);
  }

  private static Set<String> resources() throws IOException {
    Set<String> found = new HashSet<>();
    ManagementFactory.getPlatformMBeanServer()
        .queryNames(null, null)
        .forEach(name -> found.add(name.toString()));
    for (Path sockets : List.of(Path.of("/proc/net/udp"), Path.of("/proc/net/udp6"))) {
      if (Files.exists(sockets)) {
        Files.readAllLines(sockets).stream()
            .skip(1)
            .map(line -> "socket:[" + line.strip().split(" +")[9] + "]")
            .filter(ownFiles()::contains)
            .forEach(found::add);
      }
    }
    return found;
  }

  private static Set<String> ownFiles() {
    Set<String> targets = new HashSet<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        targets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (IOException closedSinceListed) {
        continue;
      }
    }
    return targets;
  }

  @ParameterizedTest
  @CsvSource({"nio, 50", "auto, 3"})
  void nothingOfTheProviderOutlivesItsApplication(String transport, String deployments)
      throws Exception {
    try (Child container =
        new Child(
            Child.java(
                "-XX:SoftRefLRUPolicyMSPerMB=0",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                Urls.localhost() + "?transport=" + transport,
                System.getProperty("deployments", deployments)))) {
      // Each deployment loads and compiles every class anew.
      container.awaitSuccess(Duration.ofSeconds(150));
    }
  }
}
