package io.fjm2.norm.receiver;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Progress;
import io.fjm2.norm.wire.Quantized;
import io.fjm2.norm.wire.SymbolId;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What a receiver knows of one sender, and the timers of its feedback to it. */
final class RemoteSender {
  private static final long NEVER = Long.MAX_VALUE;

  /** Covers the wake-up of the sender's thread, which a measured round trip can miss. */
  private static final long MIN_HOLD_OFF_NS = MICROSECONDS.toNanos(250);

  private static final long MAX_GRTT_NS = SECONDS.toNanos(10);
  private static final long ENROLLED_NS = SECONDS.toNanos(2);

  /** Up to this group size, asking for the very segments is cheaper than decoding. */
  private static final int SMALL_GROUP = 10;

  final int id;
  final int instanceId;
  final SenderSink sink;
  final ObjectWindow objects;
  long heardAtNs;
  long dataAtNs = Long.MIN_VALUE;

  private final ReceiverContext context;
  private final RepairNeeds needs;
  private final Watermarks watermarks = new Watermarks();
  private final RateReport rateReport = new RateReport();
  private final SequenceTracker sequences = new SequenceTracker();
  private InetSocketAddress source;
  private long grttNs;
  private int backoffFactor;
  private int groupSizeCode;
  private long probeTimeUs;
  private long probeHeardNs;
  private int probeSequence;
  private boolean wantsRate;
  private long enrolledUntilNs;

  /** Set while the sender keeps asking, as it would if a firewall dropped our unicast. */
  private boolean answerByGroup;

  private long flushesWithoutData;
  private long ackAtNs = NEVER;
  private long nackAtNs = NEVER;
  private long retryAtNs = NEVER;
  private int nackThroughId;
  private long nackThroughPosition;
  private boolean overheard;
  private int unansweredNacks;

  RemoteSender(
      ReceiverContext context,
      RepairNeeds needs,
      NormPacket first,
      InetSocketAddress source,
      SenderSink sink) {
    this.context = context;
    this.needs = needs;
    this.source = source;
    this.sink = sink;
    id = first.sourceId;
    instanceId = first.instanceId;
    objects = new ObjectWindow(context, sink);
  }

  void onPacket(NormPacket packet, InetSocketAddress from, long nowNs) {
    source = from;
    heardAtNs = nowNs;
    if (unansweredNacks > 0) {
      unansweredNacks = 0;
      retryAtNs = Math.min(retryAtNs, nowNs + holdOffNs());
    }
    grttNs = Math.min(MAX_GRTT_NS, Quantized.rttNs(packet.grttCode));
    backoffFactor = packet.backoffFactor;
    groupSizeCode = packet.groupSizeCode;
    boolean afterGap = sequences.onMessage(packet.sequence) > 0;
    if (wantsRate) {
      rateReport.onPacket(packet, afterGap);
    }
    if (packet.type != Norm.CMD && !sink.hasRoom()) {
      context.counters.increment(Counter.OVERFLOW_SEGMENTS);
    } else if (packet.type != Norm.CMD) {
      dataAtNs = nowNs;
      flushesWithoutData = 0;
      if (objects.onContent(packet)) {
        startNackCycle(nowNs);
      }
      if (packet.type == Norm.DATA
          && (packet.subtype & Norm.FLAG_CONFIRM) != 0
          && !context.settings.open()) {
        onFlush(packet, true, nowNs);
      }
    } else if (packet.subtype == Norm.CMD_FLUSH) {
      onFlush(packet, packet.lists(context.settings.nodeId()), nowNs);
    } else if (packet.subtype == Norm.CMD_CC) {
      onProbe(packet, nowNs);
    } else if (packet.subtype == Norm.CMD_SQUELCH
        && (!packet.hasAddressee || packet.addressee == context.settings.nodeId())) {
      objects.onSquelch(packet);
      startNackCycle(nowNs);
    }
  }

  /** Takes another receiver's NACK to this sender. */
  void overhear(NormPacket nack, long nowNs) {
    if (!objects.isLacking()) {
      return;
    }
    overheard = true;
    context.overheard.reset(nack);
    while (context.overheard.next()) {
      Reassembly object = objects.find(context.overheard.first.objectId);
      if (object != null) {
        needs.suppress(object, nowNs + holdOffNs());
      }
    }
  }

  /** Sends the feedback that is due, and returns when more will be. */
  long poll(long nowNs) {
    if (!sink.mayAnswer()) {
      return NEVER;
    }
    if (nowNs >= retryAtNs) {
      retryAtNs = NEVER;
      startNackCycle(nowNs);
    }
    boolean nacked = nowNs >= nackAtNs && nack(nowNs);
    if (ackAtNs == NEVER && watermarks.anyReached(objects)) {
      scheduleAck(grttNs, nowNs);
    }
    if (nowNs >= ackAtNs) {
      ackAtNs = NEVER;
      SymbolId watermark = watermarks.takeReached(objects);
      if (watermark != null || !nacked) {
        ack(watermark, nowNs);
      }
    }
    return Math.min(ackAtNs, Math.min(nackAtNs, retryAtNs));
  }

  private void onFlush(NormPacket flush, boolean listed, long nowNs) {
    objects.onFlush(flush.id, listed);
    startNackCycle(nowNs);
    if (listed) {
      // In a large group a repair takes several flushes, and a multicast from everyone is dear.
      answerByGroup = flushesWithoutData++ > 2L * backoffFactor;
      watermarks.add(flush.id);
      enrolledUntilNs = nowNs + ENROLLED_NS;
      // Even an incomplete stream is answered: the sender's window runs on how far we have heard.
      scheduleAck(grttNs, nowNs);
    }
  }

  private void onProbe(NormPacket probe, long nowNs) {
    probeTimeUs = probe.timeUs;
    probeHeardNs = nowNs;
    probeSequence = probe.probeSequence;
    if (probe.asksForRate) {
      wantsRate = true;
      rateReport.onProbe(nowNs);
      if (nowNs >= enrolledUntilNs) {
        scheduleAck(backoffFactor * grttNs, nowNs);
      }
    }
  }

  private void scheduleAck(long spreadNs, long nowNs) {
    if (ackAtNs == NEVER) {
      ackAtNs = nowNs + (backoffFactor == 0 ? 0 : context.random.nextLong(spreadNs));
    }
  }

  private void startNackCycle(long nowNs) {
    if (!objects.isLacking() || (nackAtNs != NEVER && backoffFactor > 0)) {
      return;
    }
    // Only what was missing when the back-off began can have been suppressed during it (5.3).
    nackThroughId = objects.newestId();
    nackThroughPosition = objects.askable();
    nackAtNs = nowNs + randomBackoffNs();
    overheard = false;
  }

  /** The truncated exponential of RFC 5401, section 3.2.2: few receivers go early. */
  private long randomBackoffNs() {
    if (backoffFactor == 0) {
      return 0;
    }
    double lambda = Math.log(Quantized.groupSize(groupSizeCode)) + 1;
    return (long)
        (backoffFactor
            * grttNs
            / lambda
            * Math.log1p(context.random.nextDouble() * Math.expm1(lambda)));
  }

  private long holdOffNs() {
    return Math.max(MIN_HOLD_OFF_NS, (backoffFactor + 2) * grttNs);
  }

  private boolean nack(long nowNs) {
    nackAtNs = NEVER;
    if (unansweredNacks >= Norm.ROBUST_FACTOR) {
      return false; // the sender is silent; its next FLUSH starts us again
    }
    int segmentSize = objects.segmentSize();
    boolean preferParity = Quantized.groupSize(groupSizeCode) > SMALL_GROUP;
    needs.begin(
        segmentSize,
        context.socketWindow(segmentSize),
        preferParity,
        objects.isProven(),
        nowNs + holdOffNs(),
        nowNs);
    objects.ask(needs, nackThroughId, nackThroughPosition);
    boolean widened =
        objects.newestId() != nackThroughId || objects.askable() != nackThroughPosition;
    // The timer backs off, and not the holes: they are due as soon as the sender is heard.
    long backOffNs = (holdOffNs() << (unansweredNacks / 2)) - holdOffNs();
    retryAtNs = widened ? nowNs : Math.max(needs.retryAtNs, nowNs + backOffNs);
    if (context.requests.isEmpty()) {
      context.counters.add(Counter.NACKS_SUPPRESSED, overheard && objects.isLacking() ? 1 : 0);
      return false;
    }
    unansweredNacks++;
    context.requests.appendTo(beginFeedback(0, nowNs));
    // Repeats are many, and every node would have to read each that went to the group.
    send(backoffFactor > 0 || (answerByGroup && unansweredNacks == 1), Counter.NACKS_SENT);
    return true;
  }

  private void ack(@Nullable SymbolId watermark, long nowNs) {
    ByteBuffer out = beginFeedback(watermark == null ? Norm.ACK_CC : Norm.ACK_FLUSH, nowNs);
    if (watermark != null) {
      context.writer.watermark(out, watermark);
    }
    send(answerByGroup, Counter.ACKS_SENT);
  }

  private ByteBuffer beginFeedback(int ackType, long nowNs) {
    ByteBuffer out = context.datagram.clear();
    long echoUs = probeTimeUs == 0 ? 0 : probeTimeUs + (nowNs - probeHeardNs) / 1000;
    context.writer.feedback(out, ackType, id, instanceId, echoUs);
    if (wantsRate) {
      rateReport.put(context.writer, out, probeSequence, grttNs);
    }
    Progress progress = context.progress;
    progress.window = context.socketWindow(objects.segmentSize());
    progress.sequence = sequences.newest;
    progress.missed = sequences.missed;
    Reassembly stream = objects.stream();
    progress.inStream = stream != null;
    progress.block = stream == null ? 0 : stream.partition.blockOf(stream.next);
    progress.symbol =
        stream == null ? 0 : (int) (stream.next - stream.partition.start(progress.block));
    progress.lacking = objects.isLacking();
    context.writer.progress(out, progress);
    context.writer.endHeader(out);
    return out;
  }

  private void send(boolean toGroup, Counter counter) {
    context.output.send(context.datagram.flip(), toGroup ? null : sink.feedbackAddress(source));
    context.counters.increment(counter);
  }
}
