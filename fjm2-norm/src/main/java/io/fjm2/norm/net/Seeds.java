package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.norm.domain.NetworkObserver;
import io.fjm2.norm.drive.ThrottledLog;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

/** Looks up the seeds of a unicast domain, again and again, on a thread of its own. */
final class Seeds {
  /** The JDK's cache decides how often this reaches a name server. */
  private static final long INTERVAL_NS = SECONDS.toNanos(2);

  private static final int MAX_ADDRESSES = 256;

  /** A look-up cannot be interrupted, and is not worth waiting for. */
  private static final long STOP_LIMIT_MS = 200;

  private final TransportSettings settings;
  private final ThrottledLog log;
  private final NetworkObserver observer;
  private final Chore lookUps;
  private final Map<InetSocketAddress, List<InetSocketAddress>> answers = new LinkedHashMap<>();
  private volatile List<InetSocketAddress> addresses = List.of();
  private volatile boolean resolved;

  Seeds(
      TransportSettings settings,
      ThreadFactory threads,
      ThrottledLog log,
      NetworkObserver observer) {
    this.settings = settings;
    this.log = log;
    this.observer = observer;
    lookUps = new Chore("dns", threads, this::lookUpAll);
  }

  void start() {
    lookUps.start();
  }

  void stop() {
    lookUps.stop(STOP_LIMIT_MS);
  }

  /** Returns every address of every seed, but for this host's own port. */
  List<InetSocketAddress> addresses() {
    return addresses;
  }

  boolean isResolved() {
    return resolved;
  }

  private long lookUpAll() {
    for (InetSocketAddress seed : settings.seeds()) {
      lookUp(seed);
      addresses =
          answers.values().stream().flatMap(List::stream).distinct().limit(MAX_ADDRESSES).toList();
    }
    resolved = true;
    return INTERVAL_NS;
  }

  private void lookUp(InetSocketAddress seed) {
    String name = seed.getHostString();
    try {
      answers.put(
          seed,
          Stream.of(InetAddress.getAllByName(name))
              .filter(address -> !address.isMulticastAddress())
              .filter(address -> seed.getPort() != settings.localPort() || !isOurs(address))
              .map(address -> new InetSocketAddress(address, seed.getPort()))
              .toList());
    } catch (UnknownHostException e) {
      observer.onUnresolved(name);
      // The last answer stands, since the name server may be all that has failed.
      if (answers.putIfAbsent(seed, List.of()) == null) {
        log.warn(
            "seed " + name,
            "The seed "
                + name
                + " has no address. It will be tried again; check the peers option.");
      }
    }
  }

  private static boolean isOurs(InetAddress address) {
    return ThisHost.has(address, false); // a node that calls itself ignores the call
  }
}
