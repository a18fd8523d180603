package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import org.jspecify.annotations.Nullable;

/**
 * How receivers come to follow a sender, and learn what it can no longer repair. Called by the
 * sender alone.
 */
interface Admission {
  /** Handles feedback from a node that is no member; returns it as a member if it becomes one. */
  @Nullable Member onStranger(NormPacket feedback, long nowNs);

  /** Notes that a member asked for something from before the cache. */
  void onExpiredRequest();

  /** Returns the position before which a member's requests are not worth answering. */
  long repairFloor(Member member);

  /** Adds the commands that are due; {@code flushing} is set when a FLUSH follows. */
  void emit(Datagrams out, boolean flushing, long nowNs);

  long deadlineNs();

  /** Returns the earliest time at which data may be sent. */
  long startAtNs();

  /** Returns how many sent segments to keep though no member needs them. */
  long history();
}
