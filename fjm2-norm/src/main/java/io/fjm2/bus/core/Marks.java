package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.bus.wire.Control;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Answers the marks in one stream that arrives at a gateway: tells its publisher when all before a
 * mark has been confirmed by the nodes beyond.
 */
final class Marks {
  /** The answer is repeated ever more slowly, since nothing confirms it. */
  private static final long FIRST_REPEAT_NS = MILLISECONDS.toNanos(5);

  private static final long LONGEST_REPEAT_NS = SECONDS.toNanos(2);
  private static final int MAX_WAITS = 1024;

  private record Wait(long mark, CompletableFuture<?> confirmed) {}

  private final NodeContext node;
  private final Peer publisher;
  private final int lane;
  private final Set<Audience> written = new LinkedHashSet<>();
  private final ArrayDeque<Wait> waits = new ArrayDeque<>();
  private @Nullable Audience lastWritten;
  private int pruneAt = 16;
  private long newest;
  private long awaited;
  private long passed;
  private int answers;
  private long answerAtNs = Long.MAX_VALUE;

  Marks(NodeContext node, Peer publisher, int lane) {
    this.node = node;
    this.publisher = publisher;
    this.lane = lane;
  }

  void onWritten(Audience audience) {
    if (audience != lastWritten && written.add(audience) && written.size() >= pruneAt) {
      written.removeIf(Audience::isFinished);
      pruneAt = 16 + 2 * written.size();
    }
    lastWritten = audience;
  }

  /** Lets go of what was written to a port that has closed, or to any if that is null. */
  void forget(@Nullable NodeContext closed) {
    written.removeIf(audience ->
        closed == null
            || audience.nodes.stream().allMatch(subscriber -> subscriber.node == closed));
    lastWritten = null;
  }

  void onMark(long mark) {
    newest = Math.max(newest, mark);
  }

  /** Starts one wait for all the marks of a batch, and answers; returns when to call again. */
  long poll(long nowNs) {
    if (newest > awaited && waits.size() < MAX_WAITS) {
      awaited = newest;
      waits.addLast(
          new Wait(
              awaited,
              Audience.allOf(written.stream().map(Audience::drainLater), node.host::wakeNode)));
      written.clear();
      lastWritten = null;
    }
    while (!waits.isEmpty() && waits.getFirst().confirmed().isDone()) {
      passed = waits.removeFirst().mark();
      answers = 0;
      answerAtNs = nowNs;
    }
    if (nowNs >= answerAtNs) {
      // Every other one goes to all, in case unicast is blocked.
      boolean toAll = answers % 2 == 1;
      node.send(
          new Control.Passed(publisher.nodeId, lane, passed), toAll ? null : publisher.address);
      answerAtNs = nowNs + Math.min(LONGEST_REPEAT_NS, FIRST_REPEAT_NS << Math.min(answers++, 10));
    }
    return answerAtNs;
  }
}
