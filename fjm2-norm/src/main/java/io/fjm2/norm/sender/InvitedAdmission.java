package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import org.jspecify.annotations.Nullable;

/**
 * Admission to a stream whose owner names the members. Each is told where its part starts, and to
 * skip ahead whenever it lags in a stretch that was meant for others.
 */
final class InvitedAdmission implements Admission {
  /** Leaves most of a batch for data. */
  private static final int MAX_SKIPS_AT_ONCE = 32;

  private final Members members;
  private final RepairCache cache;
  private final Commands commands;
  private boolean more;
  private boolean strangerAsked;
  private int stranger;

  InvitedAdmission(Members members, RepairCache cache, Commands commands) {
    this.members = members;
    this.cache = cache;
    this.commands = commands;
  }

  @Override
  public @Nullable Member onStranger(NormPacket feedback, long nowNs) {
    if (feedback.type == Norm.NACK) {
      strangerAsked = true;
      stranger = feedback.sourceId;
    }
    return null;
  }

  @Override
  public void onExpiredRequest() {
    // Nothing that a member is owed expires, and its progress reports show when it must skip.
  }

  @Override
  public long repairFloor(Member member) {
    return member.owed.first();
  }

  @Override
  public void emit(Datagrams out, boolean flushing, long nowNs) {
    TransportObject stream = cache.object(0);
    if (stream == null) {
      return;
    }
    if (strangerAsked) {
      strangerAsked = false;
      if (members.find(stranger) == null) {
        commands.putSkip(out, stream, cache.sent(), stranger);
      }
    }
    more = false;
    for (int i = 0; i < members.all.size(); i++) {
      Member member = members.all.get(i);
      // A member that has never answered may not know that it should be listening.
      member.needsSkip |=
          flushing && !member.following && member.isWaiting() && nowNs >= member.reinviteAtNs;
      if (member.needsSkip && out.count() >= MAX_SKIPS_AT_ONCE) {
        more = true;
      } else if (member.needsSkip) {
        member.needsSkip = false;
        member.reinviteAtNs = nowNs + member.stalledNs(nowNs) / 8 + 1;
        commands.putSkip(out, stream, Math.min(member.owed.first(), cache.sent()), member.nodeId);
      }
    }
  }

  @Override
  public long deadlineNs() {
    return more ? 0 : Long.MAX_VALUE;
  }

  @Override
  public long startAtNs() {
    return 0;
  }

  @Override
  public long history() {
    return 0;
  }
}
