package io.fjm2.store.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import io.fjm2.store.wire.Keys;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer's messages in waiting, and how many more to ask for. The window starts at one, and
 * grows to what the consumer takes in about a tenth of a second and two round trips: so a fast
 * consumer never waits, and a slow one leaves the messages to its rivals.
 */
final class Prefetch {
  private static final int MAX_WINDOW = 8192;
  private static final long HALF_WINDOW_NS = MILLISECONDS.toNanos(50);

  record Entry(long key, Envelope message, int bytes, long expiresAt) {
    boolean hasExpired(long clockLeadMs) {
      return expiresAt != Long.MAX_VALUE && expiresAt <= System.currentTimeMillis() + clockLeadMs;
    }
  }

  record Credit(int messages, long bytes) {}

  long roundTripNs;

  private final int maxBytes;

  /** Highest priority first. */
  private final List<ArrayDeque<Entry>> levels =
      Stream.generate(() -> new ArrayDeque<Entry>(1)).limit(Keys.LEVELS).toList();

  private int count;
  private int window = 1;

  /** Asked for and not yet taken. */
  private int askedMessages;

  private long askedBytes;
  private long askedAtNs;
  private int takenSinceAsking;
  private int takenSinceCheck;
  private boolean waitedAtCheck;

  Prefetch(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean hasAsked() {
    return askedMessages > 0;
  }

  void add(Entry entry) {
    levels.get(Style.MAX_PRIORITY - entry.message().style().priority()).add(entry);
    count++;
  }

  @Nullable Entry poll() {
    for (int level = 0; count > 0; level++) {
      Entry entry = levels.get(level).poll();
      if (entry != null) {
        count--;
        askedMessages--;
        askedBytes -= entry.bytes();
        takenSinceAsking++;
        takenSinceCheck++;
        return entry;
      }
    }
    return null;
  }

  /** Returns the credit to send, once half of the window is used. */
  @Nullable Credit topUp() {
    if (askedMessages > window / 2 && askedBytes > maxBytes / 2) {
      return null;
    }
    long nowNs = System.nanoTime();
    if (takenSinceAsking > 0) {
      long tookNs = nowNs - askedAtNs;
      long targetNs = HALF_WINDOW_NS + roundTripNs;
      if (askedAtNs != 0 && tookNs < targetNs) {
        window = Math.min(MAX_WINDOW, 2 * window);
      } else if (tookNs > 4 * targetNs) {
        window = Math.max(1, window / 2);
      }
      askedAtNs = nowNs;
    }
    Credit credit = new Credit(Math.max(0, window - askedMessages), maxBytes - askedBytes);
    askedMessages += credit.messages();
    askedBytes = maxBytes;
    takenSinceAsking = 0;
    return credit;
  }

  /** Says, once every beat, whether more has been waiting than the consumer will soon take. */
  boolean hasSurplus() {
    boolean surplus = waitedAtCheck && count > 4 * takenSinceCheck;
    if (surplus) {
      window = Math.min(window, takenSinceCheck);
    }
    waitedAtCheck = count > 0;
    takenSinceCheck = 0;
    return surplus;
  }

  /** Forgets the messages and the credit. A consumer that keeps doing so gets little ahead. */
  void clear() {
    levels.forEach(ArrayDeque::clear);
    count = 0;
    window = Math.max(1, window / 4);
    askedMessages = 0;
    askedBytes = 0;
    askedAtNs = 0;
    takenSinceAsking = 0;
    waitedAtCheck = false;
  }
}
