package io.fjm2.bus.core;

import io.fjm2.api.Counter;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.norm.receiver.NormReceiver;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.receiver.SenderSink;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Hands each datagram to the part of the node that it concerns. */
final class Reception {
  private final NodeContext node;
  private final Presence presence;
  private final Subscribing subscribing;
  private final Publishing publishing;
  private final Statuses statuses;
  private final @Nullable RelayPort port;
  private final NormReceiver receiver;
  private final NormPacket packet = new NormPacket();

  Reception(
      NodeContext node,
      Presence presence,
      Subscribing subscribing,
      Publishing publishing,
      Statuses statuses,
      @Nullable RelayPort port,
      RandomGenerator random) {
    this.node = node;
    this.presence = presence;
    this.subscribing = subscribing;
    this.publishing = publishing;
    this.statuses = statuses;
    this.port = port;
    receiver =
        new NormReceiver(
            new ReceiverSettings(
                node.settings.nodeId(), node.settings.socketBufferBytes(), 0, false),
            this::inflow,
            node.host,
            random,
            node.counters);
  }

  /** Takes the node's lock, unless the datagram is of no concern. */
  void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    if (!packet.parse(datagram, node.counters)) {
      return;
    }
    boolean isControl = packet.isCommand(Norm.CMD_APPLICATION);
    if (!isControl && isOurs(packet.sourceId)) {
      return; // our own multicast, looped back
    }
    node.lock.lock();
    try {
      if (isControl) {
        onControl(datagram.slice(packet.payloadAt, packet.payloadLength), from, nowNs);
      } else {
        onNorm(from, nowNs);
      }
    } finally {
      node.lock.unlock();
    }
  }

  /** Sends the feedback that is due; returns when to call again. */
  long poll(long nowNs) {
    return receiver.poll(nowNs);
  }

  void forget(Peer peer) {
    for (int lane = 0; lane < publishing.lanes.length; lane++) {
      receiver.forget(CoreSettings.streamId(peer.nodeId, lane));
    }
  }

  private boolean isOurs(int normId) {
    return node.settings.family(normId) == node.settings.family(node.settings.nodeId());
  }

  private void onNorm(InetSocketAddress from, long nowNs) {
    Peer peer = presence.find(packet.sourceId);
    if (peer != null) {
      peer.heardAtNs = nowNs;
    } else if (!packet.isFeedback()) {
      node.counters.increment(Counter.FOREIGN_DATAGRAMS);
      return;
    }
    int lane =
        packet.isFeedback() && isOurs(packet.serverId)
            ? node.settings.laneOf(packet.serverId, node.settings.nodeId())
            : -1;
    if (lane >= 0) {
      publishing.lanes[lane].onFeedback(packet, nowNs);
    } else {
      receiver.onPacket(packet, from, nowNs);
    }
  }

  private void onControl(ByteBuffer payload, InetSocketAddress from, long nowNs) {
    Control message;
    try {
      message = ControlCodec.read(payload);
    } catch (IllegalArgumentException e) {
      node.counters.increment(Counter.INVALID_DATAGRAMS);
      return;
    }
    if (message == null || CoreSettings.nodeId(message.origin()) != packet.sourceId) {
      node.counters.increment(Counter.FOREIGN_DATAGRAMS);
    } else if (!message.terms().equals(node.settings.terms())) {
      presence.onOtherTerms(message, from);
    } else if (!isOurs(packet.sourceId)) {
      Peer peer = presence.onControl(message, from, nowNs);
      if (peer != null) {
        onControl(peer, message);
      }
    } else if (message.origin() < node.settings.origin().id()) {
      node.host.onFault(
          "The node at "
              + from.getAddress().getHostAddress()
              + " drew the same random id as this one: connect again.");
    }
  }

  private void onControl(Peer peer, Control message) {
    int self = node.settings.nodeId();
    if (message.tracking()) {
      subscribing.onTracker(peer);
    }
    Upstream upstream = peer.upstream;
    if (message.body() instanceof Control.Interest interest) {
      if (interest.target() == self && peer.downstream != null) {
        publishing.onInterest(peer.downstream, interest);
      }
    } else if (message.body() instanceof Control.Synced synced) {
      if (synced.target() == self && upstream != null) {
        subscribing.onSynced(upstream, synced);
      }
    } else if (message.body() instanceof Control.Passed passed) {
      if (passed.target() == self
          && peer.downstream != null
          && passed.lane() < publishing.lanes.length) {
        publishing.lanes[passed.lane()].onPassed(peer.downstream, passed.mark());
      }
    } else if (message.body() instanceof Control.Inquiry inquiry) {
      statuses.onInquiry(peer, inquiry);
    } else if (message.body() instanceof Control.Status status) {
      statuses.onStatus(peer, status.status());
    } else if (message.body() instanceof Control.Bye bye
        && bye.lowestId() <= self
        && self <= bye.highestId()) {
      peer.saidGoodbye = true;
      if (upstream != null) {
        subscribing.onGoodbye(upstream, bye);
      }
      presence.remove(peer);
    }
  }

  private @Nullable SenderSink inflow(int senderId, int instanceId) {
    Peer peer = presence.find(senderId);
    Upstream upstream = peer == null ? null : peer.upstream;
    int lane = peer == null ? -1 : node.settings.laneOf(senderId, peer.nodeId);
    if (upstream == null
        || upstream.link == 0
        || lane < 0
        || instanceId != CoreSettings.instanceId(upstream.peer.origin.id())) {
      return null;
    }
    if (upstream.inflows[lane] == null) {
      upstream.inflows[lane] =
          port == null
              ? new ConsumerInflow(node, subscribing, upstream, lane)
              : new RelayInflow(port, upstream, lane);
    }
    return upstream.inflows[lane];
  }
}
