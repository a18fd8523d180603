package io.fjm2.norm.seal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One run of one party: a random id, from which its keys are derived, and a counter that numbers
 * its datagrams. Together they never repeat, so neither does a nonce. Safe for any thread.
 */
public final class Seal {
  /** The recipient of a datagram that every holder of the key may open. */
  public static final long ANYONE = 0;

  /** Kind, run and counter. */
  static final int HEADER_BYTES = 1 + 2 * Long.BYTES;

  static final int TAG_BYTES = 16;

  /** What sealing adds to a datagram. */
  public static final int OVERHEAD_BYTES = HEADER_BYTES + TAG_BYTES;

  /** What a greeting takes beside its payload. */
  public static final int GREETING_BYTES = OVERHEAD_BYTES + 3 * Long.BYTES + 1;

  // The high half of a kind is the format's version, 1, with a bit that NORM's version lacks.
  static final byte GREETING = (byte) 0x90;
  static final byte FOR_ANYONE = (byte) 0x91;
  static final byte FOR_ONE = (byte) 0x92;

  final SharedKey key;
  final byte[] purpose;
  final long run;
  private final AtomicLong counter;

  /** Only seals of the same {@code purpose} understand each other. */
  public Seal(SharedKey key, String purpose) {
    this.key = key;
    this.purpose = purpose.getBytes(UTF_8);
    SecureRandom random = new SecureRandom();
    run = random.nextLong() | 1;
    // A random start keeps two runs apart even if they should draw the same id.
    counter = new AtomicLong(random.nextLong() >>> 2);
  }

  /** Says whether a datagram looks sealed, with whatever key. */
  public static boolean isSealed(ByteBuffer datagram) {
    int kind = datagram.remaining() < OVERHEAD_BYTES ? 0 : datagram.get(datagram.position());
    return kind >= GREETING && kind <= FOR_ONE;
  }

  public static boolean isGreeting(ByteBuffer datagram) {
    return isSealed(datagram) && datagram.get(datagram.position()) == GREETING;
  }

  public long run() {
    return run;
  }

  long nextCounter() {
    return counter.incrementAndGet();
  }
}
