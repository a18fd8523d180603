package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counters;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.seal.Greeting;
import io.fjm2.norm.seal.Opener;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.Sealer;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Probe;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Seals a node's traffic, and passes on only that of nodes which have proved to be live. A greeting
 * is answered the way that it came, so a group's nodes need no unicast for their proofs.
 */
public final class KeyGuard implements Guard {
  /** A new node greets the group this often, and only then lets its handler begin to listen. */
  private static final int OPENING_ROUNDS = 12;

  private static final long ROUND_NS = MILLISECONDS.toNanos(5);

  /** A run that has not proved itself after so many greetings is probably a recording. */
  private static final int EAGER_TRIES = 64;

  private static final long EAGER_GAP_NS = MILLISECONDS.toNanos(3);
  private static final long WARY_GAP_NS = MILLISECONDS.toNanos(250);
  private static final int BLOCK_BYTES = 16;
  private static final int MAX_STRANGERS = 4096;

  private record Stranger(int tries, long dueNs) {}

  private final Seal seal;
  private final DatagramSink out;
  private final LongSupplier clock;
  private final Opener opener;
  private final Refusals refusals;
  private final Map<Long, Stranger> strangers = new LinkedHashMap<>();

  /** With {@link #sealed}, guarded by this object. */
  private final Sealer sealer;

  private final ByteBuffer sealed = ByteBuffer.allocate(Datagrams.MAX_BURST_BYTES);
  private int roundsLeft;
  private long roundAtNs;
  private boolean lastEndsRound;

  /**
   * Makes a guard.
   *
   * @param announces whether {@code out} has a group or a peer to greet at the start
   */
  public KeyGuard(
      Seal seal,
      boolean announces,
      DatagramSink out,
      LongSupplier clock,
      Counters counters,
      ThrottledLog log,
      NetworkObserver observer) {
    this.seal = seal;
    this.out = out;
    this.clock = clock;
    opener = new Opener(seal, counters);
    sealer = new Sealer(seal);
    refusals = new Refusals(this::send, log, observer);
    roundsLeft = announces ? OPENING_ROUNDS + 1 : 0;
  }

  /** In whole blocks of AES, since the JDK is slow on a partial one. */
  @Override
  public int roomIn(int bytes) {
    return (bytes - Seal.OVERHEAD_BYTES) / BLOCK_BYTES * BLOCK_BYTES;
  }

  @Override
  public DatagramSink datagrams() {
    return this::send;
  }

  @Override
  public BatchSink batches(BatchSink sink) {
    Sealer own = new Sealer(seal);
    Datagrams batch = new Datagrams(ByteBuffer.allocateDirect(3 * Datagrams.MAX_BURST_BYTES));
    return new BatchSink() {
      @Override
      public void send(Datagrams plain) {
        own.seal(plain, Seal.ANYONE, batch);
        sink.send(batch);
      }

      @Override
      public boolean canSegment() {
        return sink.canSegment();
      }
    };
  }

  @Override
  public PacketHandler before(PacketHandler next, boolean byGroup) {
    return new PacketHandler() {
      @Override
      public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
        lastEndsRound = false;
        if (open(datagram, from, byGroup, nowNs)) {
          lastEndsRound = NormPacket.isFlushOrAck(opener.content());
          next.onDatagram(opener.content(), from, nowNs);
        }
      }

      @Override
      public boolean endsRound(ByteBuffer last) {
        return lastEndsRound;
      }

      @Override
      public long poll() {
        return isOpening() ? roundAtNs : next.poll();
      }
    };
  }

  private synchronized void send(ByteBuffer datagram, @Nullable InetSocketAddress to) {
    sealer.seal(datagram, Seal.ANYONE, sealed.clear());
    out.send(sealed.flip(), to);
  }

  /** Greets everyone if that is due; returns whether the handler must still wait. */
  private boolean isOpening() {
    if (roundsLeft > 0 && clock.getAsLong() >= roundAtNs && --roundsLeft > 0) {
      greet(null, Seal.ANYONE, null);
      roundAtNs = clock.getAsLong() + ROUND_NS;
    }
    return roundsLeft > 0;
  }

  /** Returns whether the datagram's content is for the handler. */
  private boolean open(ByteBuffer datagram, InetSocketAddress from, boolean byGroup, long nowNs) {
    InetSocketAddress back = byGroup ? null : from;
    switch (opener.open(datagram, nowNs)) {
      case DATA -> {
        return true;
      }
      case GREETING -> onGreeting(opener.greeting(), opener.content(), back, nowNs);
      case UNPROVEN -> {
        if (mayGreet(opener.run(), nowNs)) {
          greet(null, opener.run(), back);
        }
      }
      case UNAUTHENTIC -> {
        if (!Probe.isBeacon(datagram)) {
          KeyMismatch mismatch =
              Seal.isSealed(datagram) ? KeyMismatch.DIFFERENT : KeyMismatch.THEY_HAVE_NONE;
          refusals.refuse(mismatch, datagram, from, byGroup, nowNs);
        }
      }
      case REPLAYED, OWN -> {}
    }
    return false;
  }

  private void onGreeting(
      Greeting greeting, ByteBuffer payload, @Nullable InetSocketAddress back, long nowNs) {
    long addressee = payload.remaining() < Long.BYTES ? Seal.ANYONE : payload.getLong();
    boolean answer;
    if (greeting.proven()) {
      strangers.remove(greeting.run());
      answer = greeting.asking() && addressee == seal.run();
    } else {
      answer =
          (addressee == Seal.ANYONE || addressee == seal.run()) && mayGreet(greeting.run(), nowNs);
    }
    if (answer) {
      greet(greeting, greeting.run(), back);
    }
  }

  /** Each run has a limit of its own, so that recordings cannot use up a live node's turn. */
  private boolean mayGreet(long run, long nowNs) {
    Stranger known = strangers.get(run);
    if (known != null && nowNs < known.dueNs()) {
      return false;
    }
    int tries = known == null ? 1 : Math.min(EAGER_TRIES, known.tries() + 1);
    strangers.put(
        run, new Stranger(tries, nowNs + (tries < EAGER_TRIES ? EAGER_GAP_NS : WARY_GAP_NS)));
    if (strangers.size() > MAX_STRANGERS) {
      strangers.remove(strangers.keySet().iterator().next());
    }
    return true;
  }

  private synchronized void greet(
      @Nullable Greeting answered, long addressee, @Nullable InetSocketAddress to) {
    sealer.greet(
        answered,
        answered == null || !answered.proven(),
        ByteBuffer.allocate(Long.BYTES).putLong(0, addressee),
        clock.getAsLong(),
        sealed.clear());
    out.send(sealed.flip(), to);
  }
}
