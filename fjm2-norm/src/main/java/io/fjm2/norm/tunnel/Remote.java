package io.fjm2.norm.tunnel;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.norm.net.UdpPort;
import io.fjm2.norm.seal.Greeting;
import io.fjm2.norm.seal.Seal;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One run of another process that has proved itself: which ways lead to it, and how long a datagram
 * they take (packetization-layer path MTU discovery, as in RFC 8899). Guarded by the tunnel's lock.
 */
final class Remote {
  /** A little over the bus's eviction time, after which a pipe has nothing left to deliver. */
  static final long SILENCE_LIMIT_NS = SECONDS.toNanos(15);

  /** Less than the interface's MTU by the headers of the usual tunnels, down to IPv4's least. */
  private static final int[] SIZES = {
    1472, 1464, 1452, 1412, 1392, 1372, 1332, 1252, 1232, 1172, 972, 548
  };

  private static final int SEARCH_ROUNDS = 4;
  private static final long SEARCH_INTERVAL_NS = MILLISECONDS.toNanos(40);
  private static final long PROBE_INTERVAL_NS = SECONDS.toNanos(1);
  private static final long RETRY_INTERVAL_NS = MILLISECONDS.toNanos(250);
  private static final long FRESH_NS = MILLISECONDS.toNanos(2500);

  /** So many short probes answered, and no long one: the path has shrunk. */
  private static final int SHRUNK_AFTER = 16;

  private static final long NEVER = Long.MIN_VALUE / 2;

  final long run;
  final String name;
  final boolean site;

  /** Where data goes. */
  volatile Way active;

  volatile long roundTripNs;
  long heardAtNs;
  @Nullable Pipe pipe;

  private final Greeter greeter;
  private final int largest;
  private Greeting last;
  private @Nullable Way udp;
  private @Nullable TcpWay tcp;
  private long udpAnsweredAtNs = NEVER;
  private long udpCarriedAtNs = NEVER;
  private long tcpAnsweredAtNs = NEVER;
  private int longestAnswered;
  private int shortAnswers;
  private int rounds;
  private long searchEndsNs;
  private long probeAtNs;

  Remote(Greeter greeter, Greeting first, Hail hail, Way way, int mtu) {
    this.greeter = greeter;
    run = first.run();
    name = hail.name();
    site = hail.site();
    last = first;
    active = way;
    largest = UdpPort.datagramSize(way.address(), mtu);
  }

  void onGreeting(Greeting greeting, Hail hail, Way way, long nowNs) {
    last = greeting;
    heardAtNs = nowNs;
    if (!greeting.echoes()) {
      return;
    }
    // A way that still answers is kept, so that a copy sent from elsewhere diverts nothing.
    if (way instanceof TcpWay connection) {
      tcp = tcp == null || !hasTcp(nowNs) ? connection : tcp;
    } else if (udp == null || !isFresh(udpAnsweredAtNs, nowNs)) {
      udp = way;
    }
    if (!greeting.asking()) {
      onAnswer(hail, way, nowNs);
    }
  }

  boolean isAt(Way way) {
    return way.equals(udp);
  }

  boolean answersByUdp(long nowNs) {
    return isFresh(udpAnsweredAtNs, nowNs);
  }

  /** Says whether UDP takes datagrams of the pipe's size, or may yet be found to. */
  boolean hasUdp(long nowNs) {
    return isFresh(pipe == null ? udpAnsweredAtNs : udpCarriedAtNs, nowNs);
  }

  boolean hasTcp(long nowNs) {
    return tcp != null && tcp.isOpen() && isFresh(tcpAnsweredAtNs, nowNs);
  }

  boolean isReached(long nowNs) {
    return hasUdp(nowNs) || hasTcp(nowNs);
  }

  /** Returns the size of sealed datagram to open a pipe with, or 0 while that is not known. */
  int sizeFound(long nowNs) {
    boolean searched = rounds >= SEARCH_ROUNDS && nowNs >= searchEndsNs;
    if (longestAnswered == largest || (searched && longestAnswered > Hail.SMALL)) {
      udpCarriedAtNs = udpAnsweredAtNs;
      return longestAnswered;
    }
    return hasTcp(nowNs) && (searched || udp == null) ? Math.min(largest, SIZES[0]) : 0;
  }

  /**
   * Says whether only a pipe with shorter datagrams would get through, and if so forgets the size.
   */
  boolean hasShrunk(long nowNs) {
    if (shortAnswers < SHRUNK_AFTER || hasTcp(nowNs)) {
      return false;
    }
    shortAnswers = 0;
    longestAnswered = 0;
    rounds = 0;
    probeAtNs = nowNs;
    return true;
  }

  /** Sends the probes that are due and chooses the way; returns when to call again. */
  long poll(long nowNs) {
    Way byUdp = udp;
    Way byTcp = tcp;
    if (byUdp != null && (hasUdp(nowNs) || !hasTcp(nowNs))) {
      active = byUdp;
    } else if (byTcp != null) {
      active = byTcp;
    }
    if (nowNs >= probeAtNs) {
      if (byTcp != null && !(pipe != null && hasUdp(nowNs))) {
        greeter.ask(byTcp, last, 0, Hail.SMALL, nowNs);
      }
      probeAtNs = nowNs + (pipe == null ? search(nowNs) : probe(pipe, nowNs));
    }
    return pipe == null ? nowNs + SEARCH_INTERVAL_NS : probeAtNs;
  }

  private void onAnswer(Hail hail, Way way, long nowNs) {
    roundTripNs = Math.max(0, Math.min(SILENCE_LIMIT_NS, nowNs - hail.askedAtNs()));
    if (way instanceof TcpWay) {
      tcpAnsweredAtNs = nowNs;
      shortAnswers = 0;
      return;
    }
    udpAnsweredAtNs = nowNs;
    if (pipe == null) {
      longestAnswered = Math.max(longestAnswered, Math.min(largest, hail.size()));
    } else if (hail.size() >= pipe.datagramSize() + Seal.OVERHEAD_BYTES) {
      udpCarriedAtNs = nowNs;
      shortAnswers = 0;
    } else if (!hasUdp(nowNs)) {
      shortAnswers++;
    }
  }

  private long search(long nowNs) {
    Way way = udp;
    if (way != null) {
      IntStream.concat(IntStream.of(largest), IntStream.of(SIZES).filter(size -> size < largest))
          .filter(size -> size > longestAnswered)
          .forEach(size -> greeter.ask(way, last, 0, size, nowNs));
    }
    if (++rounds <= SEARCH_ROUNDS) {
      searchEndsNs = nowNs + 2 * roundTripNs + RETRY_INTERVAL_NS;
    }
    return rounds < SEARCH_ROUNDS ? SEARCH_INTERVAL_NS : RETRY_INTERVAL_NS;
  }

  /** The probes also keep a NAT's mapping alive. */
  private long probe(Pipe open, long nowNs) {
    if (udp == null) {
      return PROBE_INTERVAL_NS;
    }
    greeter.ask(udp, last, 0, open.datagramSize() + Seal.OVERHEAD_BYTES, nowNs);
    if (nowNs - udpCarriedAtNs <= PROBE_INTERVAL_NS + SEARCH_INTERVAL_NS) {
      return PROBE_INTERVAL_NS;
    }
    greeter.ask(udp, last, 0, Hail.SMALL, nowNs);
    return hasTcp(nowNs) ? PROBE_INTERVAL_NS : RETRY_INTERVAL_NS;
  }

  private boolean isFresh(long atNs, long nowNs) {
    return nowNs - atNs < FRESH_NS + roundTripNs;
  }
}
