package io.fjm2.cli.doctor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.net.UdpTransport;
import io.fjm2.norm.wire.Probe;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.helpers.NOPLogger;

/**
 * One run of the doctor. It opens a node's transport with no bus on top, so the domain's nodes
 * answer its probes but never wait for it.
 */
public final class Checkup {
  private static final long ROUND_NS = MILLISECONDS.toNanos(150);

  private static final long LEAST_NS = SECONDS.toNanos(2);

  /** Leaves time for a doctor that was started along with this one. */
  private static final long LEAST_ALONE_NS = SECONDS.toNanos(3);

  /** Whoever was heard last gets time to answer, and to finish its own examination of us. */
  private static final long AFTER_NEWS_NS = MILLISECONDS.toNanos(1500);

  private static final long MAX_OVERTIME_NS = SECONDS.toNanos(3);

  /** The MTUs of Ethernet, PPPoE, clouds, overlays and VPNs, and the least of IPv6 and IPv4. */
  private static final int[] COMMON_MTUS = {
    1500, 1492, 1460, 1450, 1400, 1350, 1280, 1200, 1000, 576
  };

  private final Fjm2Url url;
  private final UdpTransport transport;
  private final Evidence evidence;
  private final boolean multicast;

  /** Our own MTU and the common ones below it, by the datagram that fills each. */
  private final NavigableMap<Integer, Integer> mtus = new TreeMap<>();

  private Checkup(Fjm2Url url, UdpTransport transport, Evidence evidence) {
    this.url = url;
    this.transport = transport;
    this.evidence = evidence;
    multicast = url.reach() != Fjm2Url.Reach.UNICAST;
    int own = Math.min(url.get(Options.MTU), transport.link().mtu());
    IntStream.concat(IntStream.of(own), IntStream.of(COMMON_MTUS).filter(mtu -> mtu < own))
        .forEach(mtu -> mtus.putIfAbsent(transport.datagramSizeAt(mtu), mtu));
  }

  /**
   * Examines a domain.
   *
   * @param expected hosts that must be heard from
   * @param time how long to listen at least
   */
  public static List<Finding> run(Fjm2Url url, List<InetAddress> expected, Duration time)
      throws IOException {
    if (url.reach() == Fjm2Url.Reach.VM) {
      return List.of(Finding.ok("domain", "fjm2://vm uses no network."));
    }
    if (!url.get(Options.GATEWAY).isEmpty()) {
      throw new IOException(
          "A link to a gateway cannot be examined from here: run the doctor at the gateway's site,"
              + " with that site's URL.");
    }
    TransportSettings settings = TransportSettings.of(url);
    Evidence evidence = new Evidence();
    AtomicReference<@Nullable Throwable> crash = new AtomicReference<>();
    UdpTransport transport;
    try {
      transport =
          new UdpTransport(
              settings,
              Threads.named(
                  "fjm2-doctor", Thread.NORM_PRIORITY, (thread, cause) -> crash.set(cause)),
              new Counters(),
              new ThrottledLog(NOPLogger.NOP_LOGGER),
              evidence);
    } catch (IOException e) {
      return List.of(Finding.problem("start", "A node cannot start here.", "" + e.getMessage()));
    }
    Checkup checkup = new Checkup(url, transport, evidence);
    try {
      checkup.gather(settings.ttl() == 0, expected, time.toNanos());
    } finally {
      transport.close();
    }
    if (crash.get() != null) {
      throw new IllegalStateException("The doctor failed", crash.get());
    }
    List<Finding> findings = new ArrayList<>(HostChecks.of(url, settings, transport));
    findings.addAll(new PathChecks(url, transport, checkup.mtus, evidence).judge(expected));
    return List.copyOf(findings);
  }

  private void gather(boolean hostOnly, List<InetAddress> expected, long timeNs)
      throws IOException {
    evidence.setSelf(transport.localAddress());
    transport.forbidFragments();
    try (Ears ears = new Ears(url.group(), evidence)) {
      if (multicast) {
        ears.listen(transport.link(), hostOnly, expected);
      }
      transport.start(evidence, new Clock());
      for (long startNs = System.nanoTime(); goesOn(startNs, timeNs); ) {
        ears.sendBeacons(transport.localAddress().getPort());
        probeWays();
        // One size at a time, the longest first: a burst of them would overflow a small socket
        // buffer, and that loss would pass for a small MTU.
        for (int size : mtus.descendingKeySet()) {
          if (!evidence.hasAnsweredAll(size)) {
            probe(null, multicast, size);
          }
          ears.hearUntil(System.nanoTime() + ROUND_NS / mtus.size());
        }
      }
    }
  }

  private boolean goesOn(long startNs, long askedNs) {
    long plannedNs = Math.max(askedNs, evidence.addresses().isEmpty() ? LEAST_ALONE_NS : LEAST_NS);
    long nowNs = System.nanoTime();
    boolean hasNews = nowNs - evidence.lastNewsNs() < AFTER_NEWS_NS;
    return nowNs - startNs < plannedNs + (hasNews ? MAX_OVERTIME_NS : 0);
  }

  /** Each way out is tried with each way back, so that any one that is blocked shows. */
  private void probeWays() {
    probe(null, false, Evidence.QUESTION_BYTES);
    if (multicast) {
      probe(null, true, Evidence.QUESTION_BYTES);
      for (InetSocketAddress address : evidence.addresses()) {
        probe(address, false, Evidence.QUESTION_BYTES);
        probe(address, true, Evidence.QUESTION_BYTES);
      }
    }
  }

  private void probe(@Nullable InetSocketAddress to, boolean answerByGroup, int size) {
    Probe probe =
        new Probe(
            false,
            to == null && multicast,
            answerByGroup,
            evidence.asker,
            size,
            transport.datagramSize());
    transport.control().send(Evidence.withTerms(probe.toDatagram(size), Terms.of(url)), to);
  }
}
