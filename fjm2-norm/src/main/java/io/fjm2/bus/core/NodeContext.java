package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counters;
import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.PacketWriter;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all parts of one node share. */
final class NodeContext {
  /** How long a subscription or a first send waits for a known node that does not answer. */
  static final long ANSWER_WAIT_NS = SECONDS.toNanos(2);

  final ReentrantLock lock;
  final CoreSettings settings;
  final CoreHost host;
  final Counters counters;

  /** The other nodes. Only {@link Presence} changes the list. */
  final List<Peer> peers = new ArrayList<>();

  /** Set if this node is a port of a gateway. */
  final @Nullable Relay relay;

  /** Whether this node wants to know of everyone's interests. */
  boolean tracking;

  boolean sending;

  /** Rises whenever a cached route may be out of date. Written under the node's lock. */
  private final AtomicLong routesVersion = new AtomicLong(1);

  private final PacketWriter writer;
  private final ByteBuffer datagram;

  NodeContext(CoreSettings settings, CoreHost host, Counters counters, @Nullable Relay relay) {
    this.relay = relay;
    lock = relay == null ? new ReentrantLock() : relay.lock;
    this.settings = settings;
    this.host = host;
    this.counters = counters;
    writer = new PacketWriter(settings.nodeId(), CoreSettings.instanceId(settings.origin().id()));
    datagram = ByteBuffer.allocate(settings.datagramSize() + TopicNames.MAX_BYTES);
  }

  <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  long routesVersion() {
    return routesVersion.get();
  }

  void onRoutesChanged() {
    routesVersion.incrementAndGet();
    host.onProgress();
  }

  /** Returns the bytes that one control message has for its list. */
  int controlRoom() {
    return settings.datagramSize() - 16 - ControlCodec.HEADER_BYTES;
  }

  /** Sends a control message to one node, or to all if {@code to} is null. */
  void send(Control.Body body, @Nullable InetSocketAddress to) {
    // A status takes what room there is; a change of interest needs all of its own.
    datagram
        .clear()
        .limit(body instanceof Control.Status ? settings.datagramSize() : datagram.capacity());
    writer.command(datagram, Norm.CMD_APPLICATION);
    writer.endHeader(datagram);
    ControlCodec.write(
        new Control(
            settings.origin().id(),
            settings.pid(),
            tracking,
            sending,
            relay != null,
            settings.terms(),
            body),
        datagram);
    host.send(datagram.flip(), to);
  }
}
