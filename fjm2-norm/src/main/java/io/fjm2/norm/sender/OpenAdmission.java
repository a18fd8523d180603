package io.fjm2.norm.sender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.NormPacket;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Admission as in plain NORM: anyone may listen. Probes ask receivers to speak up, and each that
 * does becomes a member, owed everything from then on.
 */
final class OpenAdmission implements Admission {
  private static final int OPENING_PROBES = 8;
  private static final long OPENING_INTERVAL_NS = MILLISECONDS.toNanos(10);
  private static final long PROBE_INTERVAL_NS = SECONDS.toNanos(1);

  private final Members members;
  private final RepairCache cache;
  private final Commands commands;
  private final Counters counters;
  private final int datagramSize;
  private final LongSupplier end;
  private int probes;
  private long probeAtNs;
  private long startAtNs = Long.MAX_VALUE;
  private boolean squelchWanted;
  private long squelchAtNs;

  OpenAdmission(
      Members members,
      RepairCache cache,
      Commands commands,
      LongSupplier end,
      int datagramSize,
      Counters counters) {
    this.end = end;
    this.members = members;
    this.cache = cache;
    this.commands = commands;
    this.datagramSize = datagramSize;
    this.counters = counters;
  }

  @Override
  public @Nullable Member onStranger(NormPacket feedback, long nowNs) {
    if (members.isFull()) {
      counters.increment(Counter.TABLE_OVERFLOWS);
      return null;
    }
    Member member = members.add(feedback.sourceId);
    // One that answers an opening probe has listened from the start, however far away it is.
    long roundTripNs = Commands.roundTripNs(feedback, nowNs);
    SourceBlock oldest = cache.oldest();
    boolean early = roundTripNs >= 0 && nowNs - roundTripNs < startAtNs;
    long from = early && oldest != null ? Math.min(oldest.start, cache.sent()) : cache.sent();
    if (end.getAsLong() > from) {
      member.owed.add(from, end.getAsLong());
    }
    return member;
  }

  @Override
  public void onExpiredRequest() {
    squelchWanted = true;
  }

  @Override
  public long repairFloor(Member member) {
    return 0;
  }

  @Override
  public void emit(Datagrams out, boolean flushing, long nowNs) {
    SourceBlock oldest = cache.oldest();
    if (oldest != null && nowNs >= probeAtNs) {
      commands.putProbe(out, 1e9 * members.window * datagramSize / members.grttNs, nowNs);
      boolean opening = probes < OPENING_PROBES;
      probeAtNs = nowNs + (opening ? OPENING_INTERVAL_NS : PROBE_INTERVAL_NS);
      // Before any data, a SQUELCH tells those listening where it will start (RFC 5740, 4.2.3.3).
      squelchWanted |= opening;
      if (opening && ++probes == OPENING_PROBES) {
        startAtNs = probeAtNs;
      }
    }
    if (oldest != null && squelchWanted && nowNs >= squelchAtNs) {
      commands.putSquelch(out, oldest.object, oldest.start);
      squelchWanted = false;
      squelchAtNs = nowNs + 2 * members.grttNs;
    }
    for (int i = members.all.size() - 1; i >= 0; i--) {
      Member member = members.all.get(i);
      if (member.stalledNs(nowNs) > NormSender.EVICTION_NS) {
        members.remove(member);
        counters.increment(Counter.EVICTIONS);
      }
    }
  }

  @Override
  public long deadlineNs() {
    return cache.oldest() == null
        ? Long.MAX_VALUE
        : Math.min(probeAtNs, squelchWanted ? squelchAtNs : Long.MAX_VALUE);
  }

  @Override
  public long startAtNs() {
    return startAtNs;
  }

  @Override
  public long history() {
    return SenderSettings.MAX_WINDOW;
  }
}
