package io.fjm2.norm.sender;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormDataMessage;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.Partition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends one stream, or a series of data objects, and repairs them.
 *
 * <p>Write data or hand in feedback, then call {@link #poll} and send what it gives until it gives
 * nothing, and again at {@link #deadlineNs}. Times are nanoseconds from 0. For one thread at a
 * time.
 */
public final class NormSender {
  /** What keeps a sender from going faster. */
  public enum Limit {
    /** It has sent all that it was given. */
    APPLICATION,
    /** The rate cap, or a lane of higher priority. */
    RATE_BUDGET,
    /** The congestion window of a member. */
    CONGESTION,
    /** The socket buffer of a member, or its wait for a repair. */
    RECEIVER
  }

  /** A member that gets no further for this long is no longer awaited. */
  public static final long EVICTION_NS = SECONDS.toNanos(10);

  /** The usual limit on what is kept for paused members. */
  public static final int KEPT_ASIDE_BYTES = 32 << 20;

  private static final int QUEUE_BYTES = 3 << 19;

  private static final long MIN_PROBE_INTERVAL_NS = MILLISECONDS.toNanos(1);
  private static final long MAX_PROBE_INTERVAL_NS = MILLISECONDS.toNanos(3);

  private final SenderSettings settings;
  private final Counters counters;
  private final PacketWriter writer;
  private final RepairCache cache;
  private final Members members;
  private final DataPackets packets;
  private final Commands commands;
  private final Repairs repairs;
  private final FeedbackReader feedback;
  private final Transmissions transmissions = new Transmissions();
  private final FlushSchedule flushes;
  private final Admission admission;
  private final Pacing pacing;
  private final int queueSegments;
  private @Nullable StreamWriter stream;
  private @Nullable TransportObject lastSent;
  private long objectCount;
  private long blockCount;
  private boolean skipWanted;
  private long probeAtNs;

  /** Makes a sender that draws on {@code budget} as its lane number {@code lane}. */
  public NormSender(SenderSettings settings, RateBudget budget, int lane, Counters counters) {
    this.settings = settings;
    this.counters = counters;
    writer = new PacketWriter(settings.sourceId(), settings.instanceId());
    cache = new RepairCache(settings.firstBlock() * SenderSettings.BLOCK_LENGTH);
    members =
        new Members(
            settings.local(), !settings.open(), budget.costNs(settings.datagramSize()), counters);
    packets = new DataPackets(writer, settings.datagramSize());
    commands = new Commands(writer, settings.datagramSize(), counters);
    repairs = new Repairs(cache, packets, settings.parity(), counters);
    flushes = new FlushSchedule(members, transmissions, cache.sent(), settings.open());
    admission =
        settings.open()
            ? new OpenAdmission(
                members, cache, commands, this::end, settings.datagramSize(), counters)
            : new InvitedAdmission(members, cache, commands);
    feedback = new FeedbackReader(cache, members, transmissions, commands, admission, repairs);
    pacing = new Pacing(settings, members, budget, lane);
    queueSegments = QUEUE_BYTES / settings.segmentSize();
  }

  /**
   * Returns the stream, opening it at first use. Tell {@link #owe} who must get what is written.
   */
  public StreamWriter stream() {
    if (stream == null) {
      if (objectCount > 0) {
        throw new IllegalStateException(
            "This sender sends data objects: use another for a stream.");
      }
      stream = new StreamWriter(settings, cache);
    }
    return stream;
  }

  /** Queues a copy of a data object for every member. */
  public void send(byte[] data, byte @Nullable [] info) {
    if (stream != null) {
      throw new IllegalStateException("This sender sends a stream: use another for data objects.");
    }
    Fti fti = settings.fti(data.length);
    Partition partition = Partition.ofData(fti);
    long base = cache.written();
    int id = (int) (settings.firstBlock() + objectCount++);
    TransportObject object = new TransportObject(id, fti, partition, info, base, blockCount);
    blockCount += partition.blockOf(partition.segments() - 1) + 1;
    cache.register(object);
    for (long at = 0; at < data.length; at += fti.segmentSize()) {
      NormDataMessage segment = cache.pool.take(fti.segmentSize());
      segment.length = (int) Math.min(fti.segmentSize(), data.length - at);
      System.arraycopy(data, (int) at, segment.payload, 0, segment.length);
      cache.append(object, segment);
    }
    owe(members.all, base, cache.written());
  }

  /** Records that these members must get the segments from {@code start} up to {@code end}. */
  public void owe(List<Member> audience, long start, long end) {
    for (int i = 0; i < audience.size(); i++) {
      audience.get(i).owed.add(start, end);
    }
  }

  /** Adds a member, to be told where to start ahead of the next data. */
  public Member invite(int nodeId) {
    Member member = members.add(nodeId);
    member.needsSkip = true;
    return member;
  }

  public void remove(Member member) {
    members.remove(member);
  }

  /** Returns the live list of members, which callers must not change. */
  public List<Member> members() {
    return members.all;
  }

  /** Says whether the queue of unsent data is below its limit. A write is never refused. */
  public boolean hasRoom() {
    return cache.written() - cache.sent() < queueSegments
        && (stream != null || cache.hasRoomForObject());
  }

  /** Says whether so much of the queue is free that blocked writers are worth waking. */
  public boolean hasAmpleRoom() {
    return cache.written() - cache.sent() <= queueSegments / 2 && hasRoom();
  }

  /** Returns the memory of what is queued or may have to be repaired. */
  public long heldBytes() {
    return cache.pool.takenBytes();
  }

  /** Says whether a paused member has had its share of the bytes that may be kept aside. */
  public boolean isOverdrawn(Member member, long keptAsideBytes) {
    return member.paused
        && !member.removed
        && member.owed.count() * settings.segmentSize() * members.paused >= keptAsideBytes;
  }

  public boolean hasPausedMembers() {
    return members.paused > 0;
  }

  /** Asks members to confirm everything written so far without the usual delay. */
  public void hurry() {
    flushes.hurry(end());
  }

  /** Returns the position after all that has been written. */
  public long end() {
    return stream == null ? cache.written() : stream.end();
  }

  /** Says whether a full GSO write of new data is waiting, and the windows would let it go. */
  public boolean hasBurst() {
    return cache.written() - cache.sent() >= pacing.burst && members.credit >= pacing.burst;
  }

  public boolean hasUnsent() {
    return cache.sent() < end();
  }

  /** Says whether feedback has left something to do that should not wait for the deadline. */
  public boolean awaitsPoll() {
    return hasUnsent() || repairs.dueNs() != Long.MAX_VALUE || skipWanted;
  }

  public Limit limit() {
    if (!hasUnsent()) {
      return Limit.APPLICATION;
    }
    Member narrowest = members.narrowest();
    if (!hasNewToSend()) {
      return Limit.RECEIVER;
    }
    if (narrowest == null || members.credit > 0) {
      return members.paceNs > 0 ? Limit.CONGESTION : Limit.RATE_BUDGET;
    }
    return narrowest.window() < narrowest.congestion.segments() ? Limit.RECEIVER : Limit.CONGESTION;
  }

  /** Takes a NACK or an ACK addressed to this sender. */
  public void onFeedback(NormPacket packet, long nowNs) {
    if (packet.instanceId != settings.instanceId()) {
      counters.increment(Counter.FOREIGN_DATAGRAMS);
      return;
    }
    Member known = members.find(packet.sourceId);
    Member member = known == null ? admission.onStranger(packet, nowNs) : known;
    skipWanted |= packet.type == Norm.NACK;
    if (member != null) {
      long owedBefore = member.owed.count();
      feedback.read(member, packet, stream == null ? null : stream.object, nowNs);
      skipWanted |= member.needsSkip;
      if (member.owed.count() < owedBefore) {
        flushes.onProgress();
      }
    }
  }

  /** Fills {@code out} with what should go to the group now; returns whether there is anything. */
  public boolean poll(Datagrams out, long nowNs) {
    out.clear();
    members.survey(cache.sent(), transmissions.count(), nowNs);
    writer.advertise(members.grttNs, members.backoffFactor(), members.all.size());
    if (stream != null && cache.oldest() == null && nowNs < admission.startAtNs()) {
      stream.endSegment(); // the opening probes name the first segment
    }
    admission.emit(out, false, nowNs);
    skipWanted = false;
    boolean endsInNewest = emitContent(out, nowNs);
    int beforeFlush = out.count();
    if (lastSent != null && flushDueNs() <= nowNs) {
      emitFlush(out, lastSent, endsInNewest, nowNs);
    }
    transmissions.add(out, beforeFlush);
    cache.release(members, admission.history(), nowNs);
    if (out.count() > 0) {
      pacing.spendBudget(out, hasUnsent(), nowNs);
    }
    cache.pool.poll(nowNs);
    return out.count() > 0;
  }

  /** Returns when to poll again, after a poll that gave nothing. */
  public long deadlineNs(long nowNs) {
    long deadlineNs =
        Math.min(
            Math.min(cache.pool.deadlineNs(), cache.deadlineNs()),
            Math.min(admission.deadlineNs(), flushDueNs()));
    if (members.credit > 0 && repairs.dueNs() != Long.MAX_VALUE) {
      deadlineNs = Math.min(deadlineNs, Math.max(repairs.dueNs(), pacing.repairAtNs(nowNs)));
    }
    if (members.credit > 0 && hasNewToSend()) {
      deadlineNs = Math.min(deadlineNs, Math.max(admission.startAtNs(), pacing.dataAtNs(nowNs)));
    }
    return deadlineNs;
  }

  /** Fills {@code out} with the announcement that this sender is gone, if it ever sent. */
  public void putEnd(Datagrams out) {
    out.clear();
    if (lastSent != null) {
      commands.putEnd(out);
    }
  }

  private long flushDueNs() {
    return flushes.dueNs(cache.sent(), end() - cache.sent());
  }

  private boolean hasNewToSend() {
    return hasUnsent() && cache.sent() - SenderSettings.MAX_WINDOW < members.firstOwed;
  }

  /**
   * Adds repairs, then new data, as far as is allowed; returns whether the newest segment is last.
   */
  private boolean emitContent(Datagrams out, long nowNs) {
    if (members.paused > 0 && members.firstOwed == Long.MAX_VALUE && !settings.open()) {
      setAsideUnsent(nowNs);
    }
    long sentBefore = cache.sent();
    boolean hasData = hasNewToSend() && nowNs >= admission.startAtNs();
    boolean sending = members.credit > 0 && (hasData || repairs.dueNs() <= nowNs);
    if (sending) {
      int available =
          (int) Math.min(pacing.available(nowNs), Math.min(members.credit, flushes.interval()));
      int repaired = repairs.emit(out, pacing.availableForRepair(available, nowNs), members, nowNs);
      pacing.spend(repaired, hasData ? emitData(out, available - repaired, nowNs) : 0, nowNs);
    }
    transmissions.add(out, 0);
    if (sending) {
      members.survey(cache.sent(), transmissions.count(), nowNs);
    }
    if (members.credit <= 0 && hasUnsent()) {
      members.onWindowFull(transmissions.count());
    }
    return sending && cache.sent() > sentBefore && settings.proactiveParity() == 0;
  }

  /**
   * Only paused members want the queue: they will ask for it, and no window would govern it now.
   */
  private void setAsideUnsent(long nowNs) {
    requireNonNull(stream).endSegment();
    while (hasUnsent()) {
      cache.onSent();
      flushes.onDataSent(nowNs);
    }
  }

  private int emitData(Datagrams out, int available, long nowNs) {
    int before = out.count();
    long firstPosition = cache.sent();
    int proactiveParity = Math.min(settings.parity(), settings.proactiveParity());
    while (out.count() - before < available && hasNewToSend()) {
      if (cache.sent() == cache.written()) {
        requireNonNull(stream).endSegment(); // never wait to fill a packet
      }
      SourceBlock block = cache.sending();
      if (block.object != lastSent && block.object.info != null) {
        packets.putInfo(out, block.object, 0);
      }
      lastSent = block.object;
      packets.putSymbol(out, block, (int) (cache.sent() - block.start), 0);
      cache.onSent();
      if (cache.sent() == block.end() && proactiveParity > 0) {
        for (;
            block.parityUsed < proactiveParity && out.hasRoom(3 * settings.datagramSize());
            block.parityUsed++) {
          packets.putSymbol(out, block, block.length + block.parityUsed, 0);
        }
        counters.add(Counter.PARITY_SENT, block.parityUsed);
      }
    }
    if (cache.sent() > firstPosition) {
      counters.add(Counter.DATA_SENT, cache.sent() - firstPosition);
      flushes.onDataSent(nowNs);
    }
    return out.count() - before;
  }

  private void emitFlush(Datagrams out, TransportObject object, boolean endsInNewest, long nowNs) {
    flushes.onFlush(cache.sent(), nowNs);
    if (endsInNewest
        && !settings.open()
        && !hasUnsent()
        && nowNs < probeAtNs
        && members.allFollowAndWait()) {
      // A send that awaits confirmation costs one datagram, not two.
      writer.askToConfirm(out.buffer());
      return;
    }
    admission.emit(out, true, nowNs);
    if (nowNs >= probeAtNs) {
      commands.putProbe(out, 0, nowNs);
      probeAtNs =
          nowNs
              + Math.min(
                  MAX_PROBE_INTERVAL_NS, Math.max(MIN_PROBE_INTERVAL_NS, members.grttNs / 4));
    }
    commands.putFlush(out, object, cache.sent(), members);
  }
}
