package io.fjm2.norm.receiver;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.netty.util.collection.IntObjectHashMap;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Receives from any number of senders, up to a cap.
 *
 * <p>Hand in packets, then call {@link #poll}, and again at the time that it returns. Times are
 * nanoseconds from 0. For one thread at a time.
 */
public final class NormReceiver {
  /** Decides whom to follow. */
  @FunctionalInterface
  public interface SinkFactory {
    /** Returns where a new sender's data goes, or null to ignore it for now. */
    @Nullable SenderSink open(int senderId, int instanceId);
  }

  static final int MAX_OPEN_SENDERS = 1024;

  /** NRL's senders may go 30 s between probes. */
  private static final long SILENCE_LIMIT_NS = SECONDS.toNanos(60);

  private static final long ACTIVE_NS = MILLISECONDS.toNanos(250);

  private final ReceiverContext context;
  private final RepairNeeds needs;
  private final SinkFactory sinks;
  private final IntObjectHashMap<RemoteSender> byId = new IntObjectHashMap<>();
  private final List<RemoteSender> senders = new ArrayList<>();

  public NormReceiver(
      ReceiverSettings settings,
      SinkFactory sinks,
      DatagramSink output,
      RandomGenerator random,
      Counters counters) {
    this.sinks = sinks;
    context = new ReceiverContext(settings, random, output, counters);
    needs = new RepairNeeds(context);
  }

  /** Takes any valid packet from another node. */
  public void onPacket(NormPacket packet, InetSocketAddress from, long nowNs) {
    if (packet.isFeedback()) {
      RemoteSender sender = byId.get(packet.serverId);
      if (packet.type == Norm.NACK && sender != null && sender.instanceId == packet.instanceId) {
        sender.overhear(packet, nowNs);
      }
      return;
    }
    RemoteSender sender = byId.get(packet.sourceId);
    boolean ends = packet.isCommand(Norm.CMD_EOT);
    if (sender != null
        && context.settings.open()
        && ends != (sender.instanceId != packet.instanceId)) {
      remove(sender); // it has ended, or restarted
      sender = null;
    }
    if (sender == null && !ends) {
      sender = admit(packet, from);
    }
    if (sender != null && sender.instanceId == packet.instanceId) {
      sender.onPacket(packet, from, nowNs);
    }
  }

  /** Sends the feedback that is due; returns when to call again. */
  public long poll(long nowNs) {
    context.pool.poll(nowNs);
    int active = 0;
    for (int i = 0; i < senders.size(); i++) {
      active += senders.get(i).dataAtNs > nowNs - ACTIVE_NS ? 1 : 0;
    }
    context.activeSenders = Math.max(1, active);
    long deadlineNs = context.pool.deadlineNs();
    for (int i = senders.size() - 1; i >= 0; i--) {
      RemoteSender sender = senders.get(i);
      long deadAtNs =
          context.settings.open() ? sender.heardAtNs + SILENCE_LIMIT_NS : Long.MAX_VALUE;
      if (nowNs >= deadAtNs) {
        remove(sender);
      } else {
        deadlineNs = Math.min(deadlineNs, Math.min(deadAtNs, sender.poll(nowNs)));
      }
    }
    return deadlineNs;
  }

  /** Frees a sender's state. */
  public void forget(int senderId) {
    RemoteSender sender = byId.get(senderId);
    if (sender != null) {
      remove(sender);
    }
  }

  public int senderCount() {
    return senders.size();
  }

  /** Returns the memory that is held for all senders together. */
  public long heldBytes() {
    return context.pool.takenBytes() + context.otherBytes;
  }

  private @Nullable RemoteSender admit(NormPacket packet, InetSocketAddress from) {
    boolean invited =
        packet.isCommand(Norm.CMD_SQUELCH)
            && packet.hasAddressee
            && packet.addressee == context.settings.nodeId();
    if (context.settings.open() ? !makeRoom() : !invited) {
      return null;
    }
    SenderSink sink = sinks.open(packet.sourceId, packet.instanceId);
    if (sink == null) {
      return null;
    }
    RemoteSender sender = new RemoteSender(context, needs, packet, from, sink);
    byId.put(sender.id, sender);
    senders.add(sender);
    return sender;
  }

  /** In a full table, the longest silent of the senders that have yet to prove real gives way. */
  private boolean makeRoom() {
    if (senders.size() < MAX_OPEN_SENDERS) {
      return true;
    }
    context.counters.increment(Counter.TABLE_OVERFLOWS);
    RemoteSender weakest = null;
    for (RemoteSender sender : senders) {
      if (!sender.objects.isProven() && (weakest == null || sender.heardAtNs < weakest.heardAtNs)) {
        weakest = sender;
      }
    }
    if (weakest != null) {
      remove(weakest);
    }
    return weakest != null;
  }

  private void remove(RemoteSender sender) {
    byId.remove(sender.id);
    senders.remove(sender);
    sender.sink.onGone(sender.objects.close());
  }
}
