package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The timer of a request that is repeated, ever more slowly, until it is answered. */
final class Retry {
  private static final long FIRST_NS = MILLISECONDS.toNanos(3);
  private static final long LONGEST_NS = MILLISECONDS.toNanos(40);
  private static final long UNRESPONSIVE_INTERVAL_NS = MILLISECONDS.toNanos(500);
  private static final int FEW_REQUESTS = 3;

  private int tries;
  private long firstTryNs;
  private long dueNs;

  long dueNs() {
    return dueNs;
  }

  void onAnswer() {
    tries = 0;
    dueNs = 0;
  }

  /** Part of what was asked has been answered, and the rest should follow. */
  void onProgress(long nowNs) {
    tries = 1;
    firstTryNs = nowNs;
    dueNs = nowNs + FIRST_NS;
  }

  boolean isFirstTry() {
    return tries == 0;
  }

  boolean isUnresponsive(long nowNs) {
    return tries > 0 && nowNs - firstTryNs >= NodeContext.ANSWER_WAIT_NS;
  }

  /**
   * Notes a try and returns where to send it: in turn by unicast and, in case that is blocked, to
   * all.
   *
   * @param unanswered how many such requests are open. When many nodes start at once each asks all
   *     the others, and at the usual pace the repeats alone would fill a slow link
   */
  @Nullable InetSocketAddress next(Peer peer, int unanswered, long nowNs) {
    if (tries == 0) {
      firstTryNs = nowNs;
    }
    dueNs = nowNs + (isUnresponsive(nowNs) ? UNRESPONSIVE_INTERVAL_NS : intervalNs(unanswered));
    return tries++ % 2 == 0 ? peer.address : null;
  }

  private long intervalNs(int unanswered) {
    long aloneNs = Math.min(LONGEST_NS, FIRST_NS << Math.min(tries, 8));
    return Math.min(UNRESPONSIVE_INTERVAL_NS, aloneNs * (1 + unanswered / FEW_REQUESTS));
  }
}
