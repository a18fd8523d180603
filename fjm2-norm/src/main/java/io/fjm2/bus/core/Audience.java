package io.fjm2.bus.core;

import io.fjm2.norm.sender.Member;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The nodes that want some topics of one lane, and the sends that await their confirmation. */
public final class Audience {
  /** Shared by the sends that end in the segment before {@code end}. */
  static final class Pending {
    final long end;
    final CompletableFuture<Void> confirmed = new CompletableFuture<>();

    /** What the gateways among them must answer. */
    long mark;

    Pending(long end) {
      this.end = end;
    }
  }

  final Lane lane;
  final List<Downstream> nodes;
  final List<Member> members;
  final ArrayDeque<Pending> pending = new ArrayDeque<>(2);

  /** The position after the last segment that they are owed. */
  long end;

  /** Whether any of them is a gateway, which confirms for the nodes beyond it by marks. */
  final boolean relayed;

  /** The last mark written for them, and whether anything has been since. */
  long mark;

  boolean unmarked;

  /** Set once no route can lead here again. */
  volatile boolean retired;

  Audience(Lane lane, List<Downstream> nodes, List<Member> members) {
    this.lane = lane;
    this.nodes = nodes;
    this.members = members;
    relayed = nodes.stream().anyMatch(node -> node.peer.relaying);
  }

  /** Returns a future for all these confirmations, which is done by the time {@code wake} runs. */
  @SuppressWarnings("FutureReturnValueIgnored") // that one is done only after the waiter has looked
  public static CompletableFuture<Void> allOf(
      Stream<CompletableFuture<Void>> confirmations, Runnable wake) {
    CompletableFuture<Void> all =
        CompletableFuture.allOf(confirmations.toArray(CompletableFuture[]::new));
    all.whenComplete((_, failure) -> wake.run());
    return all;
  }

  /** Returns a future for the confirmation of everything that they have been sent. */
  public CompletableFuture<Void> drain() {
    return lane.drain(this);
  }

  /** The same, for a caller that holds the node's lock. */
  CompletableFuture<Void> drainLater() {
    return lane.drainLater(this);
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

  boolean hasConfirmed(long position, long throughMark) {
    for (int i = 0; i < members.size(); i++) {
      if (!hasConfirmed(i, position, throughMark)) {
        return false;
      }
    }
    return true;
  }

  boolean hasConfirmed(int index, long position, long throughMark) {
    Downstream node = nodes.get(index);
    return members.get(index).hasConfirmed(position)
        && (!node.peer.relaying || node.passed[lane.index] >= throughMark);
  }
}
