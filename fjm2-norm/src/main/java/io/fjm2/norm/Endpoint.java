package io.fjm2.norm;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.receiver.NormReceiver;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.sender.StreamWriter;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A session's sender and receiver under one lock, with no socket, thread or wait. */
final class Endpoint implements PacketHandler {
  private final SenderSettings settings;
  private final LongSupplier clock;
  private final Runnable onChange;
  private final Runnable wakeSender;
  private final Counters counters;
  private final NormSender sender;
  private final NormReceiver receiver;
  private final EventQueue events = new EventQueue();
  private final NormPacket packet = new NormPacket();
  private boolean streaming;
  private boolean answered;
  private long senderDeadlineNs;

  /** The sender, for its transmitter. */
  final Transmitter.Source source =
      new Transmitter.Source() {
        @Override
        public boolean poll(Datagrams out) {
          return pollSender(out);
        }

        @Override
        public long deadlineNs() {
          return senderDeadlineNs;
        }
      };

  /**
   * The ways out of an endpoint.
   *
   * @param clock nanoseconds from 0
   * @param feedback where NACKs and ACKs go
   * @param wakeSender has {@link #source} polled soon
   * @param onChange says that an event, room or a confirmation may have come
   */
  record Ports(LongSupplier clock, DatagramSink feedback, Runnable wakeSender, Runnable onChange) {}

  Endpoint(
      SenderSettings settings,
      ReceiverSettings receiving,
      long maxRate,
      Ports ports,
      RandomGenerator random,
      Counters counters) {
    this.settings = settings;
    this.counters = counters;
    clock = ports.clock();
    onChange = ports.onChange();
    wakeSender = ports.wakeSender();
    sender = new NormSender(settings, new RateBudget(maxRate, 1), 0, counters);
    receiver = new NormReceiver(receiving, events, ports.feedback(), random, counters);
  }

  /** Appends a message to the stream; returns false if there is no room yet. */
  synchronized boolean tryWrite(byte[] message) {
    StreamWriter stream = sender.stream();
    if (!hasRoom()) {
      return false;
    }
    streaming = true;
    long start = stream.position();
    stream.startMessage();
    stream.write(message, 0, message.length);
    sender.owe(sender.members(), start, stream.end());
    return true;
  }

  /** Queues a data object; returns false if there is no room yet. */
  synchronized boolean trySend(byte[] data, byte @Nullable [] info) {
    if (!hasRoom()) {
      return false;
    }
    sender.send(data, info);
    return true;
  }

  synchronized void endStream() {
    if (streaming) {
      streaming = false;
      StreamWriter stream = sender.stream();
      stream.writeEnd();
      sender.owe(sender.members(), stream.end() - 1, stream.end());
    }
  }

  /** Says whether all is sent and every known receiver has it; if not, hurries them. */
  synchronized boolean isConfirmed() {
    sender.hurry();
    return !sender.hasUnsent()
        && sender.members().stream().allMatch(member -> member.hasConfirmed(sender.end()));
  }

  synchronized boolean hasWritten() {
    return sender.end() > settings.firstBlock() * SenderSettings.BLOCK_LENGTH;
  }

  synchronized int receiverCount() {
    return sender.members().size();
  }

  synchronized int senderCount() {
    return receiver.senderCount();
  }

  synchronized long heldBytes() {
    return receiver.heldBytes();
  }

  synchronized boolean hasEvent() {
    return !events.isEmpty();
  }

  synchronized boolean isBacklogged() {
    return events.isFull();
  }

  synchronized @Nullable NormEvent nextEvent() {
    return events.poll();
  }

  /** Fills {@code out} with an EOT, unless nothing was ever sent. */
  synchronized void putEnd(Datagrams out) {
    sender.putEnd(out);
  }

  @Override
  public synchronized void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
    if (!packet.parse(datagram, counters)
        || packet.sourceId == settings.sourceId()
        || packet.isCommand(Norm.CMD_APPLICATION)) {
      return;
    }
    if (packet.isFeedback() && packet.serverId == settings.sourceId()) {
      sender.onFeedback(packet, nowNs);
      answered = true;
    } else if (!events.isFull()
        || packet.isCommand(Norm.CMD_CC)
        || packet.isCommand(Norm.CMD_EOT)) {
      receiver.onPacket(packet, from, nowNs);
    } else if (packet.type == Norm.DATA || packet.type == Norm.INFO) {
      counters.increment(Counter.OVERFLOW_SEGMENTS);
    }
  }

  @Override
  public synchronized long poll() {
    long deadlineNs = receiver.poll(clock.getAsLong());
    if (answered && sender.awaitsPoll()) {
      wakeSender.run();
    }
    if (answered || !events.isEmpty()) {
      onChange.run();
    }
    answered = false;
    return deadlineNs;
  }

  private synchronized boolean pollSender(Datagrams out) {
    long nowNs = clock.getAsLong();
    boolean any = sender.poll(out, nowNs);
    senderDeadlineNs = any ? nowNs : sender.deadlineNs(nowNs);
    if (any && sender.hasAmpleRoom()) {
      onChange.run();
    }
    return any;
  }

  private boolean hasRoom() {
    return sender.hasRoom()
        && !(sender.hasPausedMembers()
            && sender.members().stream()
                .anyMatch(member -> sender.isOverdrawn(member, NormSender.KEPT_ASIDE_BYTES)));
  }
}
