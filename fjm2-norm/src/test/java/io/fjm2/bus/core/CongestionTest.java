package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.Quantized;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How senders share simulated links. */
class CongestionTest {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final long MBIT = 1_000_000;
  private static final Style LOW = new Style(0, false, 0, 0, 0);
  private static final Style HIGH = new Style(9, false, 0, 0, 0);

  private final Simulator simulator = new Simulator(5);
  private final SimNode receiver = new SimNode(simulator);

  private SimNode.Subscriber counting(String topic) {
    SimNode.Subscriber subscriber = receiver.subscribe(topic);
    subscriber.keeping = false;
    return subscriber;
  }

  /** Returns each subscriber's goodput in bits a second, after a second to settle. */
  private long[] goodput(SimNode.Subscriber... subscribers) {
    simulator.runFor(SECOND);
    long[] before = Stream.of(subscribers).mapToLong(subscriber -> subscriber.bytes).toArray();
    simulator.runFor(SECOND.multipliedBy(2));
    return IntStream.range(0, before.length)
        .mapToLong(i -> (subscribers[i].bytes - before[i]) * 8 / 2)
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({
    "100, 20000, 0",
    "100, 2000, 0",
    "1000, 1000, 0",
    "1000, 300, 0",
    "10, 100000, 0",
    "100, 20000, 0.01",
    "100, 20000, 0.1"
  })
  void bottleneckIsFilledWithFewOverflows(long mbit, long queueUs, double loss) {
    receiver.link.bitsPerSecond = mbit * MBIT;
    receiver.link.queueNs = MICROSECONDS.toNanos(queueUs);
    receiver.link.loss = loss;
    SimNode.Subscriber subscriber = counting("t");
    SimNode publisher = new SimNode(simulator);
    publisher.saturate("t", 1000, Style.PLAIN);

    assertThat(goodput(subscriber)[0]).isGreaterThan((long) (0.85 * mbit * MBIT * (1 - loss)));
    assertThat(receiver.link.overflows)
        .isLessThan(publisher.counters.get(Counter.DATA_SENT) * 3 / 100);
    assertThat(publisher.core.lane(1).limit()).isEqualTo(NormSender.Limit.CONGESTION);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 10})
  void manySendersDoNotTakeTheirOwnOverflowForRandomLoss(int senders) {
    receiver.link.bitsPerSecond = 10 * MBIT;
    SimNode.Subscriber subscriber = counting("t");
    IntStream.range(0, senders)
        .forEach(unused -> new SimNode(simulator).saturate("t", 1000, Style.PLAIN));
    simulator.runFor(SECOND.multipliedBy(12));

    assertThat(goodput(subscriber)[0]).isGreaterThan(8 * MBIT);
    assertThat(receiver.link.overflows).isLessThan(subscriber.count / 2);
    assertThat(subscriber.losses).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 1000})
  void senderThatArrivesLateGetsAFairShare(long mbit) {
    receiver.link.bitsPerSecond = mbit * MBIT;
    SimNode.Subscriber first = counting("first");
    SimNode.Subscriber second = counting("second");
    new SimNode(simulator).saturate("first", 1000, Style.PLAIN);
    simulator.runFor(SECOND);
    new SimNode(simulator).saturate("second", 1000, Style.PLAIN);

    long[] rates = goodput(first, second);
    assertThat((double) rates[0] / (rates[0] + rates[1])).isBetween(0.4, 0.6);
  }

  /** RFC 5740, 4.2.1: receivers would otherwise time out between two packets. */
  @Test
  void advertisedGrttCoversTheTimeOfAPacketAtMaxRate() {
    counting("t");
    LongSummaryStatistics advertisedNs = new LongSummaryStatistics();
    simulator.tap =
        (from, packet) -> {
          if (packet.type == Norm.DATA && packet.payloadLength > 1250) {
            advertisedNs.accept(Quantized.rttNs(packet.grttCode));
          }
        };
    new SimNode(simulator, MBIT, 0).saturate("t", 1000, Style.PLAIN);
    simulator.runFor(SECOND.multipliedBy(3));

    assertThat(advertisedNs.getCount()).isGreaterThan(100);
    assertThat(advertisedNs.getMin()).isGreaterThan(SECOND.toNanos() * 1250 * 8 / MBIT);
  }

  @Test
  void maxRateIsSharedHighFirstWithAFloorForLow() {
    SimNode.Subscriber low = counting("low");
    SimNode.Subscriber high = counting("high");
    SimNode publisher = new SimNode(simulator, 50 * MBIT, 0);
    publisher.saturate("low", 1000, LOW);
    publisher.saturate("high", 1000, HIGH);

    long[] rates = goodput(low, high);
    assertThat(rates[0] + rates[1]).isBetween(44 * MBIT, 50 * MBIT);
    assertThat((double) rates[0] / (rates[0] + rates[1])).isBetween(0.05, 0.2);
    assertThat(publisher.core.lane(2).limit()).isEqualTo(NormSender.Limit.RATE_BUDGET);
  }

  @Test
  void highPriorityOvertakesBulkAtABottleneck() {
    receiver.link.bitsPerSecond = 100 * MBIT;
    SimNode publisher = new SimNode(simulator);
    List<Long> bulkMs = new ArrayList<>();
    List<Long> urgentMs = new ArrayList<>();
    counting("bulk").onMessage =
        message -> bulkMs.add(receiver.wallClockMs() - message.timestamp());
    counting("urgent").onMessage =
        message -> urgentMs.add(receiver.wallClockMs() - message.timestamp());
    publisher.saturate("bulk", 1000, LOW);
    simulator.runFor(SECOND);
    simulator.repeat(MILLISECONDS.toNanos(3), () -> publisher.trySend("urgent", 100, HIGH) != null);
    simulator.runFor(SECOND);

    assertThat(urgentMs).hasSizeGreaterThan(300);
    assertThat(10 * Collections.max(urgentMs)).isLessThan(bulkMs.get(bulkMs.size() - 1));
  }

  @Test
  void burstsStartFastAlsoAfterAMinuteIdleAndALossIsRepairedAtOnce() {
    receiver.link.bitsPerSecond = 1000 * MBIT;
    SimNode.Subscriber subscriber = counting("t");
    SimNode publisher = new SimNode(simulator);
    for (int burst = 0; burst < 2; burst++) {
      long before = subscriber.bytes;
      publisher.saturate("t", 1000, Style.PLAIN);
      simulator.runFor(SECOND.dividedBy(2));
      assertThat((subscriber.bytes - before) * 8 * 2).isGreaterThan(500 * MBIT);
      publisher.application = () -> {};
      simulator.runFor(Duration.ofMinutes(1));
      assertThat(publisher.core.lane(1).limit()).isEqualTo(NormSender.Limit.APPLICATION);
    }

    simulator.dropper =
        (from, to, packet) -> packet.type == Norm.DATA && (packet.subtype & Norm.FLAG_REPAIR) == 0;
    publisher.send("t", 100);
    assertThat(simulator.runUntil(() -> subscriber.count == publisher.nextId(), SECOND))
        .isLessThan(Duration.ofMillis(20));
  }
}
