package io.fjm2.norm;

import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.sim.SimHost;
import io.fjm2.sim.Simulator;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plain NORM node in the simulator. */
final class SimEndpoint extends SimHost {
  final Endpoint endpoint;
  final List<NormEvent> events = new ArrayList<>();
  boolean reading = true;
  boolean keepingStream = true;

  /** If not 0, what other senders send is ignored. */
  int onlySender;

  private final ByteArrayOutputStream stream = new ByteArrayOutputStream();
  private int streamLength;

  SimEndpoint(Simulator simulator) {
    this(simulator, FecScheme.SMALL_BLOCK, 0);
  }

  SimEndpoint(Simulator simulator, FecScheme scheme, long firstBlock) {
    this(simulator, scheme, firstBlock, 0);
  }

  /** With a node id of 0, takes one of its own. */
  SimEndpoint(Simulator simulator, FecScheme scheme, long firstBlock, int nodeId) {
    this(simulator, scheme, firstBlock, nodeId, 4 << 20);
  }

  SimEndpoint(Simulator simulator, int maxObjectSize) {
    this(simulator, FecScheme.SMALL_BLOCK, 0, 0, maxObjectSize);
  }

  private SimEndpoint(
      Simulator simulator, FecScheme scheme, long firstBlock, int nodeId, int maxObjectSize) {
    super(simulator);
    int id = nodeId == 0 ? address.getPort() : nodeId;
    endpoint =
        new Endpoint(
            new SenderSettings(id, address.getPort(), scheme, 1472, 0, 50, true, false, firstBlock),
            new ReceiverSettings(id, SOCKET_BUFFER_BYTES, maxObjectSize, true),
            0,
            new Endpoint.Ports(simulator::nowNs, this, this::wake, () -> {}),
            simulator.random.split(),
            counters);
  }

  void write(byte[] message) {
    simulator.runUntil(() -> endpoint.tryWrite(message), Duration.ofSeconds(30));
    wake();
  }

  void sendObject(byte[] data, byte @Nullable [] info) {
    simulator.runUntil(() -> endpoint.trySend(data, info), Duration.ofSeconds(30));
    wake();
  }

  /** Returns the bytes of all streams; other events are in {@link #events}. */
  byte[] streamBytes() {
    return stream.toByteArray();
  }

  int streamLength() {
    return streamLength;
  }

  @Override
  protected PacketHandler handler() {
    return endpoint;
  }

  @Override
  protected List<Transmitter.Source> senders() {
    return List.of(endpoint.source);
  }

  @Override
  protected void runApplication() {
    while (reading && endpoint.hasEvent()) {
      NormEvent event = endpoint.nextEvent();
      if (onlySender != 0 && event.sender() != onlySender) {
        continue;
      }
      if (event instanceof NormEvent.StreamData data) {
        streamLength += data.data().length;
        stream.write(data.data(), 0, keepingStream ? data.data().length : 0);
      } else {
        events.add(event);
      }
    }
  }
}
