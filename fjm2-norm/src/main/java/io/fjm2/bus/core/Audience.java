package io.fjm2.bus.core;

import io.fjm2.norm.sender.Member;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The nodes that want some topics of one lane, and the sends that await their confirmation. */
public final class Audience {
  /** Shared by the sends that end in the segment before {@code end}. */
  record Pending(long end, CompletableFuture<Void> confirmed) {}

  final Lane lane;
  final List<Downstream> nodes;
  final List<Member> members;
  final ArrayDeque<Pending> pending = new ArrayDeque<>(2);

  /** The position after the last segment that they are owed. */
  long end;

  /** Set once no route can lead here again. */
  volatile boolean retired;

  Audience(Lane lane, List<Downstream> nodes, List<Member> members) {
    this.lane = lane;
    this.nodes = nodes;
    this.members = members;
  }

  /** Returns a future for the confirmation of everything that they have been sent. */
  public CompletableFuture<Void> drain() {
    return lane.drain(this);
  }

  /** Says whether nothing more will be sent to them, and all has been confirmed. */
  public boolean isFinished() {
    return retired && lane.isConfirmed(this);
  }

  /**
   * Names those that were evicted without confirming all, and if asked those that are still
   * awaited.
   */
  public List<String> unconfirmed(boolean stillAwaited) {
    return lane.unconfirmed(this, stillAwaited);
  }

  boolean hasConfirmed(long position) {
    for (int i = 0; i < members.size(); i++) {
      if (!members.get(i).hasConfirmed(position)) {
        return false;
      }
    }
    return true;
  }
}
