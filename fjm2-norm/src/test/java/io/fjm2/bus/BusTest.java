package io.fjm2.bus;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counter;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.LossEvent;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.sim.Payloads;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes of one JVM, over real sockets on loopback. Different options keep them apart. */
class BusTest {
  private final Inbox inbox = new Inbox();
  private final List<Bus> buses = new ArrayList<>();
  private int port;

  @BeforeEach
  void findPort() throws IOException {
    inbox.setPaused(false);
    try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
  }

  @AfterEach
  void closeAll() throws BusException {
    for (Bus bus : buses) {
      bus.close();
    }
    Bus.closeIdleNodes();
    await()
        .until(() ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("fjm2-")));
  }

  private Bus open(String options) throws BusException {
    buses.add(Bus.open(Fjm2Url.parse("fjm2://localhost:" + port + "?" + options)));
    return buses.get(buses.size() - 1);
  }

  private static Outgoing message(long id, int size, int priority) {
    Outgoing message = new Outgoing();
    message.style = new Style(priority, false, 0, 0, 0);
    message.id = id;
    message.body = Payloads.of(id, size);
    message.bodyLength = size;
    return message;
  }

  private static Envelope next(Subscription subscription) throws InterruptedException {
    return requireNonNull(subscription.take(SECONDS.toNanos(20)), "a message in time");
  }

  @ParameterizedTest
  @CsvSource({"nio, auto", "auto, nio", "auto, auto"})
  void threadsOnEveryLaneKeepTheirOwnOrder(String sending, String receiving) throws Exception {
    Subscription subscription =
        open("mtu=1400&transport=" + receiving).subscribe("t.*", inbox, null, "test");
    Bus bus = open("transport=" + sending);
    int threads = 5;
    int count = 20_000;
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    for (int thread = 0; thread < threads; thread++) {
      int priority = 2 * thread;
      pool.submit(() -> {
        Publisher publisher = bus.newPublisher(null);
        for (int id = 0; id < count; id++) {
          publisher.send("t." + priority, message(id, id % 1500, priority));
        }
        return null;
      });
    }
    pool.shutdown();

    long[] expected = new long[2 * threads];
    for (int i = 0; i < threads * count; i++) {
      Envelope message = next(subscription);
      assertThat(message.id()).isEqualTo(expected[message.style().priority()]++);
      assertThat(
              Arrays.equals(
                  message.payload(), Payloads.of(message.id(), (int) message.id() % 1500)))
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "auto"})
  void junkTruncatedAndForeignDatagramsAreCountedAndDropped(String transport) throws Exception {
    Bus bus = open("transport=" + transport);
    Subscription subscription = bus.subscribe("t", inbox, null, "test");
    try (DatagramChannel stranger = DatagramChannel.open(StandardProtocolFamily.INET)) {
      stranger.setOption(
          StandardSocketOptions.IP_MULTICAST_IF,
          NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress()));
      for (String hex :
          List.of(
              "ff".repeat(40_000), "120a0000000000", "13040000000000090001000007000000" + "00")) {
        stranger.send(
            ByteBuffer.wrap(HexFormat.of().parseHex(hex)),
            Fjm2Url.parse("fjm2://localhost:" + port).group());
      }
    }
    await().until(() -> bus.counters().get(Counter.FOREIGN_DATAGRAMS) == 1);
    assertThat(bus.counters().get(Counter.INVALID_DATAGRAMS)).isEqualTo(2);

    open("mtu=1400").newPublisher(null).send("t", message(5, 10, 4));
    assertThat(next(subscription).id()).isEqualTo(5);
  }

  @Test
  void largestMessageArrivesAndALargerOneIsRefusedAtEitherEnd() throws Exception {
    Subscription subscription = open("mtu=1400").subscribe("t", inbox, null, "test");
    Bus strict = open("maxMessageSize=1MiB");
    BlockingQueue<LossEvent> losses = new LinkedBlockingQueue<>();
    strict.setLossListener(losses::add);
    Subscription limited = strict.subscribe("t", inbox, null, "test");
    Bus sending = open("");
    Publisher publisher = sending.newPublisher(null);

    assertThatThrownBy(() -> publisher.send("t", message(0, (64 << 20) + 1, 4)))
        .hasMessageContaining("maxMessageSize");
    publisher.send("t", message(1, 64 << 20, 4));
    assertThat(Arrays.equals(next(subscription).payload(), Payloads.of(1, 64 << 20))).isTrue();
    Publisher.await(publisher.sendConfirmed("t", message(2, 1, 4)));

    assertThat(next(limited).id()).isEqualTo(2);
    assertThat(losses.poll(20, SECONDS))
        .extracting(LossEvent::cause, LossEvent::count)
        .containsExactly(LossEvent.Cause.TOO_LARGE, OptionalLong.of(1));
  }

  @Test
  void connectionsInQuickSuccessionShareOneNode() throws Exception {
    Bus first = open("sendTimeout=1s");
    first.close();
    assertThat(open("sendTimeout=2s").origin()).isEqualTo(first.origin());
  }
}
