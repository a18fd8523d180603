package io.fjm2.testing;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** URLs of domains that no other test uses. None of them leaves this host. */
public final class Urls {
  private static final AtomicInteger PORTS =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 30_000));

  private Urls() {}

  public static String vm() {
    return "fjm2://vm:" + PORTS.incrementAndGet();
  }

  /** Takes a URL with a query. Nodes that ask for different buffers are not shared, but for vm. */
  public static String onAnotherNode(String url) {
    return url + "&receiveBuffer=3MiB";
  }

  public static String localhost() {
    return "fjm2://localhost:" + PORTS.incrementAndGet();
  }
}
