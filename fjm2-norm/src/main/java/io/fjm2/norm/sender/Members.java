package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.netty.util.collection.IntObjectHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sender's members, and what follows from all of them together. */
final class Members {
  private static final int MAX_MEMBERS = 4096;
  private static final long MIN_GRTT_NS = MICROSECONDS.toNanos(50);
  private static final long REPAIR_ROUNDS = 3;
  private static final long MAX_REPAIRING_NS = SECONDS.toNanos(3);

  final List<Member> all = new ArrayList<>();

  /** How many more packets may be sent. Like the fields below, set by {@link #survey}. */
  long credit;

  /** The lowest position owed to a member that holds the window. */
  long firstOwed;

  int window;
  long paceNs;
  long grttNs;
  int waiting;
  int paused;

  private final IntObjectHashMap<Member> byId = new IntObjectHashMap<>();
  private final boolean local;
  private final boolean invited;
  private final long minGrttNs;
  private final Counters counters;
  private @Nullable Member narrowest;

  /** GRTT is never under the time that one packet takes at the rate cap (RFC 5740, 4.2.1). */
  Members(boolean local, boolean invited, long packetNs, Counters counters) {
    minGrttNs = Math.max(MIN_GRTT_NS, packetNs);
    grttNs = Math.max(minGrttNs, RoundTrip.INITIAL_NS);
    this.invited = invited;
    this.local = local;
    this.counters = counters;
  }

  @Nullable Member find(int nodeId) {
    return byId.get(nodeId);
  }

  boolean isFull() {
    return all.size() >= MAX_MEMBERS;
  }

  Member add(int nodeId) {
    Member member = new Member(nodeId, local, counters);
    byId.put(nodeId, member);
    all.add(member);
    return member;
  }

  void remove(Member member) {
    member.removed = true;
    all.remove(member);
    byId.remove(member.nodeId);
  }

  void survey(long sent, long transmissions, long nowNs) {
    credit = Long.MAX_VALUE;
    firstOwed = Long.MAX_VALUE;
    window = SenderSettings.MAX_WINDOW;
    paceNs = 0;
    waiting = 0;
    paused = 0;
    narrowest = null;
    // A round of repair takes about 3 K round trips, and a member that awaits one is not paused.
    long repairingNs = Math.min(MAX_REPAIRING_NS, REPAIR_ROUNDS * 3 * backoffFactor() * grttNs);
    long longestNs = 0;
    Member widestPaused = null;
    for (int i = 0; i < all.size(); i++) {
      Member member = all.get(i);
      member.observe(sent, transmissions, repairingNs, nowNs);
      waiting += member.isWaiting() ? 1 : 0;
      if (member.paused) {
        paused++;
        if (widestPaused == null
            || member.credit(transmissions) > widestPaused.credit(transmissions)) {
          widestPaused = member;
        }
      } else if (member.owed.count() > 0) {
        if (member.credit(transmissions) < credit) {
          credit = member.credit(transmissions);
          narrowest = member;
        }
        firstOwed = Math.min(firstOwed, member.owed.first());
        window = Math.min(window, member.window());
        paceNs = Math.max(paceNs, member.paceNs());
        longestNs = Math.max(longestNs, member.roundTrip.smoothedNs());
      }
    }
    if (invited && widestPaused != null && narrowest == null) {
      // Or their repairs would answer to no window at all.
      credit = widestPaused.credit(transmissions);
      window = widestPaused.window();
      longestNs = widestPaused.roundTrip.smoothedNs();
    }
    if (longestNs > 0) {
      grttNs = Math.max(minGrttNs, longestNs);
    }
  }

  /** Tells the congestion windows that are nearly full, so that they may grow. */
  void onWindowFull(long transmissions) {
    for (int i = 0; i < all.size(); i++) {
      Member member = all.get(i);
      if (member.owed.count() > 0
          && member.window() == member.congestion.segments()
          && member.credit(transmissions) <= member.window() / 2) {
        member.congestion.onFilled();
      }
    }
  }

  /** Says whether every member follows the stream by our extension, and owes an ACK. */
  boolean allFollowAndWait() {
    for (int i = 0; i < all.size(); i++) {
      if (!all.get(i).following) {
        return false;
      }
    }
    return waiting == all.size() && paused == 0;
  }

  /** Returns the member whose window ends first. */
  @Nullable Member narrowest() {
    return narrowest;
  }

  /** Among a few receivers, a NACK too many costs less than waiting to suppress it. */
  int backoffFactor() {
    return all.size() <= 4 ? 0 : all.size() <= 10 ? 2 : 4;
  }

  /** Returns a bit for each segment of the block that some member is owed. */
  long owedWithin(SourceBlock block) {
    long mask = 0;
    for (int i = 0; i < all.size(); i++) {
      mask |= all.get(i).owed.within(block.start, block.length);
    }
    return mask;
  }
}
