package io.fjm2.norm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.SymbolId;
import io.fjm2.sim.Simulator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plain NORM's data objects, when a receiver is far away, pauses, or runs out of memory. */
class ObjectsTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  private final Simulator simulator = new Simulator(1);
  private final SimEndpoint receiver = new SimEndpoint(simulator, 64 << 20);
  private final SimEndpoint sender = new SimEndpoint(simulator);

  private long received() {
    return receiver.events.stream().filter(NormEvent.DataObject.class::isInstance).count();
  }

  private long reportedLost() {
    return receiver.events.stream()
        .mapToLong(event -> event instanceof NormEvent.ObjectsLost lost ? lost.count() : 0)
        .sum();
  }

  private void send(int count, int size) {
    for (int i = 0; i < count; i++) {
      sender.sendObject(new byte[size], null);
    }
  }

  private void resumeReading() {
    receiver.reading = true;
    receiver.wake();
  }

  @Test
  void readerThatPausesLosesNone() {
    receiver.reading = false;
    send(32, 1 << 20);
    simulator.runFor(Duration.ofSeconds(6));
    resumeReading();

    simulator.runUntil(sender.endpoint::isConfirmed, LONG);
    assertThat(reportedLost()).isZero();
    assertThat(received()).isEqualTo(32);
  }

  @Test
  void readerThatStopsQueuesNoEventsBeyondItsLimit() {
    receiver.reading = false;
    send(17, 1 << 20);
    simulator.runFor(Duration.ofSeconds(12));
    for (int i = 0; i < 600; i++) {
      send(1, 10);
      simulator.runFor(Duration.ofMillis(5));
    }
    resumeReading();
    send(1, 10);
    simulator.runFor(Duration.ofSeconds(2));

    assertThat(received() + reportedLost()).isEqualTo(618);
    assertThat(receiver.events.size() - received()).isLessThan(5);
  }

  @Test
  void objectLargerThanTheRepairMemoryIsRepairedWithParity() {
    Stream.generate(() -> new SimEndpoint(simulator)).limit(11).forEach(SimEndpoint::wake);
    receiver.link.loss = 0.002;
    send(1, 40 << 20);

    simulator.runUntil(() -> received() == 1, LONG);
    assertThat(reportedLost()).isZero();
  }

  @Test
  void outageOfOverHalfTheIdsIsReported() {
    send(1, 10);
    simulator.runFor(Duration.ofSeconds(1));
    receiver.partition = 1;
    send(40_000, 10);
    simulator.runUntil(sender.endpoint::isConfirmed, LONG);
    receiver.partition = 0;
    send(1, 10);
    simulator.runFor(Duration.ofSeconds(2));

    assertThat(received() + reportedLost()).isEqualTo(40_002);
  }

  @Test
  void farReceiverIsOwedWhatLeftBeforeItsAnswerCame() {
    receiver.link.delayNs = MILLISECONDS.toNanos(100);
    sender.link.delayNs = MILLISECONDS.toNanos(100);
    simulator.dropper =
        (from, to, packet) -> packet.type == Norm.DATA && (packet.subtype & Norm.FLAG_REPAIR) == 0;
    send(1, 10);

    simulator.runUntil(
        () -> sender.endpoint.receiverCount() == 1 && sender.endpoint.isConfirmed(), LONG);
    assertThat(received()).isOne();
  }

  @Test
  void objectsThatASquelchListsAreGivenUp() {
    simulator.dropper = (from, to, packet) -> packet.type == Norm.DATA && packet.id.objectId < 2;
    send(3, 10);
    simulator.runUntil(() -> received() == 1, LONG);

    int id = sender.address.getPort();
    SymbolId oldest = new SymbolId();
    oldest.scheme = FecScheme.SMALL_BLOCK;
    ByteBuffer squelch = ByteBuffer.allocate(100);
    PacketWriter writer = new PacketWriter(id, id);
    writer.command(squelch, Norm.CMD_SQUELCH, oldest);
    writer.endHeader(squelch);
    sender.send(squelch.putChar((char) 1).flip(), null);
    simulator.runFor(Duration.ofMillis(10));

    assertThat(reportedLost()).isOne();
  }
}
