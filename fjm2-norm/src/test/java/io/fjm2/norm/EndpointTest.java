package io.fjm2.norm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.sim.Payloads;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain NORM, in the simulator. */
class EndpointTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  private static List<SimEndpoint> receivers(Simulator simulator, int count, double loss) {
    List<SimEndpoint> all = Stream.generate(() -> new SimEndpoint(simulator)).limit(count).toList();
    for (SimEndpoint receiver : all) {
      receiver.link.loss = loss;
      receiver.link.duplication = 0.01;
      receiver.link.jitterNs = 50_000;
    }
    return all;
  }

  private static byte[] writeRandom(SimEndpoint sender, int messages) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int i = 0; i < messages; i++) {
      byte[] message = Payloads.of(i, sender.simulator.random.nextInt(1, 5000));
      sender.write(message);
      all.writeBytes(message);
    }
    return all.toByteArray();
  }

  @ParameterizedTest
  @EnumSource(FecScheme.class)
  void streamArrivesWholeAcrossTheWrapOfItsBlockNumbers(FecScheme scheme) {
    Simulator.forSeeds(
        12,
        simulator -> {
          List<SimEndpoint> all =
              receivers(simulator, List.of(1, 3, 12).get(simulator.random.nextInt(3)), 0.1);
          SimEndpoint sender = new SimEndpoint(simulator, scheme, scheme.blockNumbers() - 5);
          byte[] sent = writeRandom(sender, 300);
          sender.endpoint.endStream();

          simulator.runUntil(
              () -> all.stream().noneMatch(receiver -> receiver.events.isEmpty()), LONG);
          for (SimEndpoint receiver : all) {
            assertThat(receiver.events).singleElement().isInstanceOf(NormEvent.StreamEnd.class);
            assertThat(Arrays.equals(receiver.streamBytes(), sent)).isTrue();
          }
          simulator.runUntil(sender.endpoint::isConfirmed, LONG);
        });
  }

  @ParameterizedTest
  @EnumSource(FecScheme.class)
  void objectsArriveWholeAcrossTheWrapOfTheirIds(FecScheme scheme) {
    Simulator.forSeeds(
        8,
        simulator -> {
          List<SimEndpoint> all =
              receivers(simulator, List.of(1, 3, 12).get(simulator.random.nextInt(3)), 0.1);
          SimEndpoint sender = new SimEndpoint(simulator, scheme, 65_400);
          List<byte[]> sent = new ArrayList<>();
          for (int i = 0; i < 300; i++) {
            sent.add(Payloads.of(i, simulator.random.nextInt(1, i % 30 == 0 ? 200_000 : 3000)));
            sender.sendObject(sent.get(i), String.valueOf(i).getBytes(UTF_8));
          }

          simulator.runUntil(sender.endpoint::isConfirmed, LONG);
          simulator.runFor(Duration.ofSeconds(1));
          for (SimEndpoint receiver : all) {
            Map<Integer, byte[]> received =
                receiver.events.stream()
                    .map(NormEvent.DataObject.class::cast)
                    .collect(
                        Collectors.toMap(
                            object -> Integer.valueOf(new String(object.info(), UTF_8)),
                            NormEvent.DataObject::data));
            assertThat(received)
                .hasSameSizeAs(sent)
                .allSatisfy(
                    (index, data) -> assertThat(Arrays.equals(data, sent.get(index))).isTrue());
          }
        });
  }

  /** Passes 2^32 bytes, and with them wraps of the sequence numbers and of the count of misses. */
  @Test
  void streamOutlivesItsOffsetAndSequenceFields() {
    Simulator simulator = new Simulator(1);
    SimNode.Subscriber subscriber = new SimNode(simulator).subscribe("t");
    subscriber.keeping = false;
    subscriber.node.link.loss = 0.03;
    AtomicLong next = new AtomicLong();
    subscriber.onMessage = message -> assertThat(message.id()).isEqualTo(next.getAndIncrement());
    new SimNode(simulator).saturate("t", 1 << 20, Style.PLAIN);

    simulator.runUntil(() -> subscriber.bytes > (1L << 32) + (16 << 20), Duration.ofMinutes(2));
    assertThat(subscriber.losses).isEmpty();
  }

  @Test
  void lateJoinerStartsAtAMessage() {
    Simulator simulator = new Simulator(1);
    SimEndpoint sender = new SimEndpoint(simulator);
    byte[] message = Payloads.of(0, 100_000);
    for (int i = 0; i < 30; i++) {
      sender.write(message);
    }
    SimEndpoint late = new SimEndpoint(simulator);
    simulator.runFor(Duration.ofSeconds(2));

    assertThat(late.events).isEmpty();
    assertThat(late.streamLength() % message.length).isZero();
    assertThat(late.streamLength() / message.length).isBetween(1, 20);
    assertThat(late.streamBytes()).startsWith(message);
  }

  @Test
  void receiverThatFellBehindTheCacheIsSquelchedAndSeesTheBreak() {
    Simulator simulator = new Simulator(1);
    SimEndpoint receiver = new SimEndpoint(simulator);
    SimEndpoint sender = new SimEndpoint(simulator);
    sender.write(new byte[] {1});
    simulator.runFor(Duration.ofSeconds(1));
    receiver.partition = 1;
    sender.write(new byte[20 << 20]);
    simulator.runFor(Duration.ofSeconds(15));
    receiver.partition = 0;
    sender.write(new byte[] {2});

    simulator.runUntil(() -> receiver.streamLength() == 2, LONG);
    assertThat(receiver.streamBytes()).containsExactly(1, 2);
    assertThat(receiver.events).singleElement().isInstanceOf(NormEvent.StreamBreak.class);
  }

  @Test
  void readerThatPausesHoldsTheSenderAndLosesNothing() {
    Simulator simulator = new Simulator(1);
    SimEndpoint receiver = new SimEndpoint(simulator);
    SimEndpoint sender = new SimEndpoint(simulator);
    receiver.reading = false;
    simulator.after(
        SECONDS.toNanos(6),
        () -> {
          receiver.reading = true;
          receiver.wake();
        });
    for (int i = 0; i < 60; i++) {
      sender.write(new byte[1 << 20]);
    }

    assertThat(receiver.reading).isTrue();
    simulator.runUntil(() -> receiver.streamLength() == 60 << 20, LONG);
    assertThat(receiver.events).isEmpty();
  }

  @Test
  void newInstanceOfASenderResetsItsReceivers() {
    Simulator simulator = new Simulator(1);
    SimEndpoint receiver = new SimEndpoint(simulator);
    for (byte run = 0; run < 2; run++) {
      SimEndpoint sender = new SimEndpoint(simulator, FecScheme.SMALL_BLOCK, 0, 99);
      sender.write(new byte[] {run});
      simulator.runFor(Duration.ofSeconds(1));
      sender.kill();
    }
    assertThat(receiver.streamBytes()).containsExactly(0, 1);
    assertThat(receiver.events).containsExactly(new NormEvent.SenderGone(99, true));

    simulator.runFor(Duration.ofSeconds(61));
    assertThat(receiver.endpoint.senderCount()).isZero();
    assertThat(receiver.endpoint.heldBytes()).isZero();
  }

  @Test
  void objectOverTheLimitIsReportedAndTheNextArrives() {
    Simulator simulator = new Simulator(1);
    SimEndpoint receiver = new SimEndpoint(simulator);
    SimEndpoint sender = new SimEndpoint(simulator);
    sender.sendObject(new byte[(4 << 20) + 1], null);
    sender.sendObject(new byte[4 << 20], null);

    simulator.runUntil(() -> receiver.events.size() == 2, LONG);
    assertThat(receiver.events.get(0))
        .isEqualTo(new NormEvent.ObjectsLost(sender.address.getPort(), 1));
    assertThat(((NormEvent.DataObject) receiver.events.get(1)).data().length).isEqualTo(4 << 20);
  }

  @ParameterizedTest
  @CsvSource({"100, 0, 0.85", "100, 0.01, 0.8", "1000, 0, 0.85"})
  void longFatLinkIsFilled(long mbit, double loss, double share) {
    Simulator simulator = new Simulator(1);
    SimEndpoint receiver = new SimEndpoint(simulator);
    SimEndpoint sender = new SimEndpoint(simulator);
    receiver.link.bitsPerSecond = mbit * 1_000_000;
    receiver.keepingStream = false;
    for (SimEndpoint end : List.of(sender, receiver)) {
      end.link.delayNs = MILLISECONDS.toNanos(25);
      end.link.loss = loss;
    }
    byte[] message = new byte[10_000];
    simulator.repeat(
        MILLISECONDS.toNanos(1),
        () -> {
          while (sender.endpoint.tryWrite(message)) {
            sender.wake();
          }
          return true;
        });
    simulator.runFor(Duration.ofSeconds(3));
    long before = receiver.streamLength();
    simulator.runFor(Duration.ofSeconds(3));

    double goodputMbit = (receiver.streamLength() - before) * 8 / 3e6;
    System.out.printf(
        "%d Mbit/s, 50 ms, %.0f%% loss: %.0f Mbit/s%n", mbit, 100 * loss, goodputMbit);
    assertThat(goodputMbit).isGreaterThan(share * mbit);
    assertThat(receiver.link.overflows)
        .isLessThan(sender.counters.get(Counter.DATA_SENT) * 3 / 100);
  }
}
