package io.fjm2.norm.seal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.netty.util.collection.LongObjectHashMap;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens the datagrams that reach one party, and counts those that it refuses. It keeps nothing for
 * a sender until a {@link Greeting} has proved it live. For one thread at a time.
 */
public final class Opener {
  /** What a datagram turned out to be. */
  public enum Verdict {
    /** Take {@link #content}. */
    DATA,
    /** Take {@link #greeting}, whose payload is the {@link #content}. */
    GREETING,
    /** Authentic, but perhaps a recording: its sender has to greet us, or be greeted. */
    UNPROVEN,
    REPLAYED,
    /** Not sealed, sealed with another key or for another run, or altered. */
    UNAUTHENTIC,
    /** It bears our own run's id, as looped-back multicast does. */
    OWN
  }

  private static final long ECHO_LIMIT_NS = SECONDS.toNanos(10);

  /** Longer than an echo is good for, or a recorded proof could start a run's window again. */
  private static final long FORGET_AFTER_NS = SECONDS.toNanos(60);

  private static final int MAX_RUNS = 4096;

  private static final class ProvenRun {
    final ReplayWindow window;
    final RunCipher cipher;
    long heardAtNs;

    ProvenRun(Seal seal, long proof, long nowNs) {
      window = new ReplayWindow(proof);
      cipher = new RunCipher(seal);
      heardAtNs = nowNs;
    }
  }

  private final Seal seal;
  private final Counters counters;
  private final RunCipher forStrangers;
  private final LongObjectHashMap<ProvenRun> proven = new LongObjectHashMap<>();
  private ByteBuffer content = ByteBuffer.allocate(0);
  private @Nullable Greeting greeting;
  private long run;

  public Opener(Seal seal, Counters counters) {
    this.seal = seal;
    this.counters = counters;
    forStrangers = new RunCipher(seal);
  }

  /** Takes a heap buffer's remaining bytes. The getters then tell of it, until the next call. */
  public Verdict open(ByteBuffer datagram, long nowNs) {
    if (!Seal.isSealed(datagram)) {
      return refuse(Verdict.UNAUTHENTIC, Counter.UNAUTHENTIC_DATAGRAMS);
    }
    int at = datagram.position();
    run = datagram.getLong(at + 1);
    if (run == seal.run) {
      return Verdict.OWN;
    }
    if (content.capacity() < datagram.remaining()) {
      content = ByteBuffer.allocate(datagram.remaining());
    }
    ProvenRun sender = proven.get(run);
    int length = (sender == null ? forStrangers : sender.cipher).open(datagram, content.array());
    boolean greets = datagram.get(at) == Seal.GREETING;
    if (length < (greets ? Seal.GREETING_BYTES - Seal.OVERHEAD_BYTES : 0)) {
      return refuse(Verdict.UNAUTHENTIC, Counter.UNAUTHENTIC_DATAGRAMS);
    }
    content.clear().limit(length);
    long counter = datagram.getLong(at + 1 + Long.BYTES);
    if (sender != null) {
      if (!sender.window.accept(counter)) {
        return refuse(Verdict.REPLAYED, Counter.REPLAYED_DATAGRAMS);
      }
      sender.heardAtNs = nowNs;
    }
    if (greets) {
      return readGreeting(sender != null, counter, nowNs);
    }
    return sender == null ? refuse(Verdict.UNPROVEN, Counter.UNPROVEN_DATAGRAMS) : Verdict.DATA;
  }

  /** Returns the sender of the last datagram. */
  public long run() {
    return run;
  }

  public ByteBuffer content() {
    return content;
  }

  public Greeting greeting() {
    return requireNonNull(greeting);
  }

  private Verdict readGreeting(boolean known, long counter, long nowNs) {
    long stamp = content.getLong();
    long echoedRun = content.getLong();
    long echoAgeNs = nowNs - content.getLong();
    boolean asking = content.get() != 0;
    boolean echoes = echoedRun == seal.run && echoAgeNs >= 0 && echoAgeNs < ECHO_LIMIT_NS;
    if (!known && echoedRun != Seal.ANYONE && !(echoes && prove(counter, nowNs))) {
      return refuse(Verdict.UNPROVEN, Counter.UNPROVEN_DATAGRAMS);
    }
    greeting = new Greeting(run, stamp, known || echoes, asking, echoes);
    return Verdict.GREETING;
  }

  private boolean prove(long counter, long nowNs) {
    for (long other : List.copyOf(proven.keySet())) {
      if (nowNs - proven.get(other).heardAtNs > FORGET_AFTER_NS) {
        proven.remove(other);
      }
    }
    if (proven.size() >= MAX_RUNS) {
      counters.increment(Counter.TABLE_OVERFLOWS);
      return false;
    }
    proven.put(run, new ProvenRun(seal, counter, nowNs));
    return true;
  }

  private Verdict refuse(Verdict verdict, Counter counter) {
    counters.increment(counter);
    return verdict;
  }
}
