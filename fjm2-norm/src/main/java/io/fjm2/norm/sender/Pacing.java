package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Datagrams;

/** The limits in time on one sender: its node's budget, its path's pace and its repair budget. */
final class Pacing {
  /** With nobody to answer, there is no window: about 100 Mbit/s instead. */
  private static final long UNANSWERED_NS_PER_BYTE = 80;

  /** So many fit one GSO write at an MTU of 1,500, sealed or not. */
  private static final int MAX_BURST = 44;

  /** The datagrams in one GSO write. */
  final int burst;

  private final SenderSettings settings;
  private final Members members;
  private final RateBudget budget;
  private final int lane;
  private final TokenBucket path = new TokenBucket();
  private final TokenBucket repair = new TokenBucket();

  Pacing(SenderSettings settings, Members members, RateBudget budget, int lane) {
    this.settings = settings;
    this.members = members;
    this.budget = budget;
    this.lane = lane;
    burst = Math.min(MAX_BURST, Datagrams.MAX_BURST_BYTES / settings.datagramSize());
  }

  /** Returns how many datagrams, at most one GSO write of them, may go now. */
  int available(long nowNs) {
    return (int)
        Math.min(
            burst,
            Math.min(
                path.available(pathCostNs(), nowNs),
                budget.available(lane, settings.datagramSize(), nowNs)));
  }

  int availableForRepair(int available, long nowNs) {
    // Credit may come only twice a round trip, and new data takes all that repairs leave of it.
    repair.saveFor(members.grttNs);
    return (int) Math.min(available, repair.available(repairCostNs(), nowNs));
  }

  void spend(int repairs, int fresh, long nowNs) {
    path.spend((repairs + fresh) * pathCostNs(), nowNs);
    repair.spend(repairs * repairCostNs(), nowNs);
  }

  void spendBudget(Datagrams sent, boolean hasMore, long nowNs) {
    budget.spend(lane, sent, hasMore, nowNs);
  }

  long dataAtNs(long nowNs) {
    return Math.max(
        pathCostNs() == 0 ? 0 : path.readyAtNs(),
        budget.readyAtNs(lane, settings.datagramSize(), nowNs));
  }

  long repairAtNs(long nowNs) {
    return Math.max(repair.readyAtNs(), dataAtNs(nowNs));
  }

  private long pathCostNs() {
    boolean unanswered = members.credit == Long.MAX_VALUE && settings.open();
    return unanswered ? UNANSWERED_NS_PER_BYTE * settings.datagramSize() : members.paceNs;
  }

  /** The allowed rate is the lower of the cap and a window per round trip. */
  private long repairCostNs() {
    long costNs = Math.max(budget.costNs(settings.datagramSize()), members.grttNs / members.window);
    return Math.max(1, costNs * 100 / settings.repairPercent());
  }
}
