package io.fjm2.norm;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.PacketWriter;
import io.fjm2.norm.wire.SymbolId;
import io.fjm2.sim.Payloads;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Forged and damaged packets beside real traffic. */
class HostileTrafficTest {
  private final Simulator simulator = new Simulator(1);
  private final SplittableRandom random = simulator.random;
  private final SimEndpoint forger = new SimEndpoint(simulator);

  /** Sends a segment far into a huge object or stream, from a sender that does not exist. */
  private void forgeData() {
    ByteBuffer out = ByteBuffer.allocate(1500);
    PacketWriter writer = new PacketWriter(random.nextInt(1000, 20_000), 1);
    SymbolId id = new SymbolId();
    id.set(
        FecScheme.SMALL_BLOCK,
        random.nextInt(100),
        random.nextInt(random.nextBoolean() ? 2 : 400),
        200,
        random.nextInt(200));
    writer.advertise(MILLISECONDS.toNanos(100), 4, 1000);
    writer.data(out, random.nextBoolean() ? Norm.FLAG_STREAM : 0, id);
    writer.fti(
        out,
        new Fti(
            FecScheme.SMALL_BLOCK,
            random.nextBoolean() ? (1L << 48) - 1 : 4 << 20,
            16_000,
            200,
            55));
    writer.endHeader(out);
    forger.send(out.put(new byte[] {0, 100}).position(out.position() + 200).flip(), null);
  }

  private void forgeHello() {
    forger.send(Hellos.of(CoreSettings.newOriginId(random), true), null);
  }

  private void flood(Runnable forge, int count) {
    AtomicInteger left = new AtomicInteger(count);
    simulator.repeat(
        MICROSECONDS.toNanos(500),
        () -> {
          IntStream.range(0, 10).forEach(i -> forge.run());
          return left.addAndGet(-10) > 0;
        });
  }

  @Test
  void inventedSendersWithHugeClaimsCostBoundedMemoryAndDisturbNobody() {
    forger.link.loss = 1;
    SimEndpoint receiver = new SimEndpoint(simulator);
    receiver.link.loss = 0.02;
    receiver.link.bitsPerSecond = 200_000_000;
    SimEndpoint sender = new SimEndpoint(simulator);
    simulator.dropper = (from, to, packet) -> from == forger && to == sender;
    receiver.onlySender = sender.address.getPort();
    flood(this::forgeData, 10_000);
    byte[] sent = Payloads.of(1, 8 << 20);
    sender.write(sent);

    simulator.runUntil(
        () -> {
          assertThat(receiver.endpoint.heldBytes()).isLessThan(40 << 20);
          return receiver.streamLength() == sent.length;
        },
        Duration.ofSeconds(2));
    assertThat(Arrays.equals(receiver.streamBytes(), sent)).isTrue();
    assertThat(receiver.endpoint.senderCount()).isEqualTo(1024);
    assertThat(receiver.counters.get(Counter.TABLE_OVERFLOWS)).isPositive();
  }

  @Test
  void inventedNodesNeitherCrowdOutRealOnesNorRaiseLosses() {
    forger.link.loss = 1;
    SimNode node = new SimNode(simulator);
    SimNode.Subscriber subscriber = node.subscribe("t");
    flood(this::forgeHello, 6000);
    flood(this::forgeData, 6000);
    simulator.runFor(Duration.ofMillis(400));

    SimNode publisher = new SimNode(simulator);
    publisher.send("t", 100_000);
    simulator.runFor(Duration.ofSeconds(15));
    assertThat(subscriber.ids()).containsExactly(0L);
    assertThat(subscriber.losses).isEmpty();
    assertThat(node.counters.get(Counter.TABLE_OVERFLOWS)).isPositive();
    assertThat(node.counters.get(Counter.FOREIGN_DATAGRAMS)).isPositive();
  }

  /** Without a key such packets can corrupt a stream; they still must not crash or hang a node. */
  @Test
  void damagedCopiesOfRealPacketsCrashNoNode() {
    Simulator.forSeeds(
        100,
        network -> {
          SimNode subscriber = new SimNode(network);
          SimNode publisher = new SimNode(network);
          subscriber.subscribe("t").keeping = false;
          network.tap =
              (from, packet) -> {
                byte[] copy = packet.buffer.array().clone();
                // The first 12 bytes hold the ids, and a changed id is only a stranger.
                copy[network.random.nextInt(12, Math.min(copy.length, 90))] ^=
                    (byte) (1 << network.random.nextInt(8));
                SimNode victim = from == publisher ? subscriber : publisher;
                if (network.random.nextInt(20) == 0 && !packet.isCommand(Norm.CMD_APPLICATION)) {
                  network.after(
                      0,
                      () ->
                          victim.core.onDatagram(
                              ByteBuffer.wrap(copy), from.address, network.nowNs()));
                }
              };
          network.repeat(
              MILLISECONDS.toNanos(1),
              () -> {
                publisher.trySend("t", network.random.nextInt(3000), Style.PLAIN);
                return network.nowNs() < SECONDS.toNanos(1);
              });
          network.runFor(Duration.ofSeconds(2));

          network.tap = (from, packet) -> {};
          SimNode.Subscriber later = subscriber.subscribe("later");
          new SimNode(network).send("later", 10);
          network.runUntil(() -> later.count == 1, Duration.ofSeconds(1));
        });
  }
}
