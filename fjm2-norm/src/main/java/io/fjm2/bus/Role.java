package io.fjm2.bus;

import io.fjm2.api.Counters;
import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreHost;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.net.UdpTransport;
import java.io.IOException;
import java.util.concurrent.ThreadFactory;
import java.util.random.RandomGenerator;

/** What a {@link Node} is for: the application's own use, or a port of a gateway. */
interface Role {
  /** A node that its users' JVM shares. */
  Role SHARED = new Role() {};

  default Wiring wire(
      NodeKey key, Counters counters, ThrottledLog log, Thread.UncaughtExceptionHandler onCrash)
      throws IOException {
    ThreadFactory network = Threads.named("fjm2-network", Thread.MAX_PRIORITY, onCrash);
    if (key.inVm()) {
      return new VmWiring(network, new Clock());
    }
    return key.gateway().isEmpty()
        ? new UdpWiring(
            new UdpTransport(key.transport(), network, counters, log), new Clock(), onCrash)
        : ClientWiring.connect(key, network, counters, onCrash);
  }

  default BusCore newCore(
      CoreSettings settings, CoreHost host, RandomGenerator random, Counters counters) {
    return new BusCore(settings, host, random, counters);
  }

  /** See {@link CoreHost#onLinked}. */
  default void onLinked(boolean linked, boolean goodbye) {}

  /** Hears, on the node's event thread, that it cannot go on. */
  default void onFault(BusException fault) {}
}
