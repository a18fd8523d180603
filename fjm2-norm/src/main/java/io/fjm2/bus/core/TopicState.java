package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What this node keeps for a topic that it publishes to. Each lane's lock guards its own slot. */
final class TopicState {
  /** A sequence number's high bits rise when a forgotten topic is taken up again. */
  private static final int COUNT_BITS = 44;

  final String name;
  final byte[] bytes;
  final int group;

  /** Like the arrays below, for the lanes of group 0 and then those of its own group. */
  final long[] nextSequence;

  /** By the wall clock; 0 if the lane has not carried it. */
  final long[] lastSentMs;

  /** Immutable values, so that a stale read is harmless. */
  final @Nullable Route[] routes;

  /** Guarded by the node's lock. */
  long sentAtLastStatus;

  TopicState(String name, int group, long generation) {
    this.group = group;
    nextSequence = new long[group == 0 ? Lane.COUNT : 2 * Lane.COUNT];
    lastSentMs = new long[nextSequence.length];
    routes = new Route[nextSequence.length];
    this.name = name;
    bytes = name.getBytes(UTF_8);
    Arrays.fill(nextSequence, generation << COUNT_BITS);
  }

  /** Returns how many messages lie from one sequence number up to a later one, if that is known. */
  static OptionalLong distance(long from, long to) {
    if (from >>> COUNT_BITS == to >>> COUNT_BITS) {
      return OptionalLong.of(to - from);
    }
    return isFirst(to) ? OptionalLong.of(0) : OptionalLong.empty();
  }

  static boolean isFirst(long sequence) {
    return (sequence & ((1L << COUNT_BITS) - 1)) == 0;
  }

  long sent() {
    return Arrays.stream(nextSequence).map(next -> next & ((1L << COUNT_BITS) - 1)).sum();
  }

  long lastSentMs() {
    return Arrays.stream(lastSentMs).max().orElse(0);
  }
}
