package io.fjm2.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counters;
import io.fjm2.norm.wire.NormPacket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A network of hosts in virtual time. Everything random comes from one seed. */
public final class Simulator {
  /** Decides the fate of one datagram at one host. */
  @FunctionalInterface
  public interface Dropper {
    boolean drops(SimHost from, SimHost to, NormPacket packet);
  }

  private record Event(long atNs, long order, Runnable action) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return atNs == other.atNs ? Long.compare(order, other.order) : Long.compare(atNs, other.atNs);
    }
  }

  static final Counters UNCOUNTED = new Counters();

  private static final int MAX_EVENTS_AN_INSTANT = 1_000_000;

  public final SplittableRandom random;

  /** Sees each datagram once, as it is sent. */
  public BiConsumer<SimHost, NormPacket> tap = (host, packet) -> {};

  public Dropper dropper = (from, to, packet) -> false;

  public boolean unicastBlocked;

  private final List<SimHost> hosts = new ArrayList<>();
  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final NormPacket packet = new NormPacket();
  private long nowNs;
  private long order;
  private long datagrams;
  private int sameInstant;

  public Simulator(long seed) {
    random = new SplittableRandom(seed);
  }

  /**
   * Runs a scenario on seeds from 0, or on the one in the system property {@code seed}. A failure
   * says how to replay it.
   */
  public static void forSeeds(int count, Consumer<Simulator> scenario) {
    Long only = Long.getLong("seed");
    for (long seed : only == null ? LongStream.range(0, count).toArray() : new long[] {only}) {
      try {
        scenario.accept(new Simulator(seed));
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("Replay with -Dseed=" + seed + ": " + e.getMessage(), e);
      }
    }
  }

  public long nowNs() {
    return nowNs;
  }

  /** Returns how many datagrams have been sent. */
  public long datagrams() {
    return datagrams;
  }

  public void after(long delayNs, Runnable action) {
    events.add(new Event(nowNs + Math.max(0, delayNs), order++, action));
  }

  /** Repeats an action at an interval for as long as it returns true. */
  public void repeat(long intervalNs, BooleanSupplier action) {
    after(
        intervalNs,
        () -> {
          if (action.getAsBoolean()) {
            repeat(intervalNs, action);
          }
        });
  }

  public void runFor(Duration time) {
    run(() -> false, time);
  }

  /** Runs until a condition holds, and returns how long that took. Fails after the limit. */
  public Duration runUntil(BooleanSupplier condition, Duration limit) {
    long startNs = nowNs;
    assertThat(run(condition, limit)).as("the condition holds within %s", limit).isTrue();
    return Duration.ofNanos(nowNs - startNs);
  }

  /** Returns the host's number, from 1. */
  int attach(SimHost host) {
    hosts.add(host);
    return hosts.size();
  }

  void send(SimHost from, ByteBuffer datagram, @Nullable InetSocketAddress to, int group) {
    byte[] bytes = new byte[datagram.remaining()];
    datagram.get(bytes);
    datagrams++;
    boolean valid = packet.parse(ByteBuffer.wrap(bytes), UNCOUNTED);
    if (valid) {
      tap.accept(from, packet);
    }
    if (to != null && unicastBlocked) {
      return;
    }
    for (SimHost host : to == null ? hosts : List.of(hosts.get(to.getPort() - 1))) {
      if (host != from
          && host.partition == from.partition
          && host.hasJoined(group)
          && !(valid && dropper.drops(from, host, packet))) {
        host.link.carry(bytes.length, () -> host.arrive(bytes, from.address));
      }
    }
  }

  private boolean run(BooleanSupplier condition, Duration limit) {
    long endNs = nowNs + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (events.isEmpty() || events.peek().atNs() > endNs) {
        nowNs = endNs;
        return condition.getAsBoolean();
      }
      Event event = events.remove();
      sameInstant = event.atNs() == nowNs ? sameInstant + 1 : 0;
      if (sameInstant > MAX_EVENTS_AN_INSTANT) {
        throw new AssertionError("A node spins without letting time pass");
      }
      nowNs = event.atNs();
      event.action().run();
    }
    return true;
  }
}
