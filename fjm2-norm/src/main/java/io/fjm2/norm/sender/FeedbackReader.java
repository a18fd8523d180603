package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Progress;
import org.jspecify.annotations.Nullable;

/** Applies a member's NACKs and ACKs to what the sender knows of it. */
final class FeedbackReader {
  private final RepairCache cache;
  private final Members members;
  private final Transmissions transmissions;
  private final Commands commands;
  private final Admission admission;
  private final NackReader nacks;

  FeedbackReader(
      RepairCache cache,
      Members members,
      Transmissions transmissions,
      Commands commands,
      Admission admission,
      Repairs repairs) {
    this.cache = cache;
    this.members = members;
    this.transmissions = transmissions;
    this.commands = commands;
    this.admission = admission;
    nacks = new NackReader(cache, repairs);
  }

  void read(Member member, NormPacket packet, @Nullable TransportObject stream, long nowNs) {
    long rttNs = Commands.roundTripNs(packet, nowNs);
    if (rttNs >= 0 && member.lastProbeSampled != commands.probeSequence()) {
      member.lastProbeSampled = commands.probeSequence();
      member.roundTrip.onSample(rttNs, nowNs);
    }
    if (packet.hasProgress) {
      readProgress(member, packet.progress, stream, nowNs);
    }
    if (packet.type == Norm.NACK) {
      readNack(member, packet, nowNs);
    } else if (packet.subtype == Norm.ACK_FLUSH) {
      readWatermark(member, packet, nowNs);
    }
  }

  private void readProgress(
      Member member, Progress progress, @Nullable TransportObject stream, long nowNs) {
    member.socketWindow = Math.max(1, progress.window);
    member.onProgress(
        progress, transmissions.countAt(progress.sequence), transmissions.count(), nowNs);
    if (stream != null && progress.inStream) {
      long complete = stream.position(stream.unwrap(progress.block, cache.sent()), progress.symbol);
      if (complete <= cache.sent()) {
        member.following = true;
        member.confirm(complete, nowNs);
        member.needsSkip |= progress.lacking && complete < member.owed.first();
      }
    }
  }

  private void readNack(Member member, NormPacket packet, long nowNs) {
    // With no back-off, no other receiver's request is on its way (RFC 5740, section 5.4.1).
    int backoff = members.backoffFactor();
    long dueNs = nowNs + (backoff == 0 ? 0 : (backoff + 1) * members.grttNs);
    nacks.read(packet, admission.repairFloor(member), dueNs, nowNs);
    if (nacks.askedForExpired) {
      admission.onExpiredRequest();
    }
    if (!packet.hasProgress) {
      // Another implementation does not say how far it has heard, but must have room for repairs.
      long heard = transmissions.count() - member.window() / 2;
      member.onHeard(
          heard,
          Math.max(0, heard - member.heard),
          nacks.symbolCount,
          transmissions.count(),
          nowNs);
    }
  }

  private void readWatermark(Member member, NormPacket packet, long nowNs) {
    TransportObject object = cache.object(packet.id.objectId);
    if (object == null) {
      return;
    }
    long complete =
        object.position(object.unwrap(packet.id.block, cache.sent()), packet.id.symbol) + 1;
    if (complete <= cache.sent()) {
      member.confirm(complete, nowNs);
      if (!packet.hasProgress) {
        long heard = transmissions.count() - (cache.sent() - complete);
        member.onHeard(heard, Math.max(0, heard - member.heard), 0, transmissions.count(), nowNs);
      }
    }
  }
}
