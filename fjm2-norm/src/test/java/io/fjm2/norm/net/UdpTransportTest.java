package io.fjm2.norm.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.SharedKey;
import io.fjm2.norm.wire.Datagrams;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Transports on real sockets, on loopback. */
class UdpTransportTest {
  private final class Node implements PacketHandler {
    final UdpTransport transport;
    final Set<Integer> heard = ConcurrentHashMap.newKeySet();

    Node(String url) throws IOException {
      transport =
          new UdpTransport(
              TransportSettings.of(Fjm2Url.parse(url)),
              threads,
              new Counters(),
              new ThrottledLog(LoggerFactory.getLogger(UdpTransportTest.class)));
      nodes.add(this);
      transport.start(this, new Clock());
    }

    @Override
    public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
      heard.add(datagram.getInt(datagram.limit() - Integer.BYTES));
    }

    @Override
    public long poll() {
      return Long.MAX_VALUE;
    }

    /** Sends a burst of full datagrams that end in a number. */
    void send(BatchSink through, int number) {
      batch.clear();
      for (int i = 0; i < 3; i++) {
        batch.buffer().put(new byte[transport.datagramSize() - Integer.BYTES]).putInt(number);
        batch.end();
      }
      through.send(batch);
    }
  }

  @TempDir Path folder;

  private final List<Throwable> crashes = new ArrayList<>();
  private final ThreadFactory threads =
      Threads.named("under-test", Thread.NORM_PRIORITY, (thread, cause) -> crashes.add(cause));
  private final Datagrams batch = new Datagrams(ByteBuffer.allocateDirect(1 << 17));
  private final AtomicInteger numbers = new AtomicInteger();
  private final List<Node> nodes = new ArrayList<>();
  private int port;

  @BeforeEach
  void findPort() throws IOException {
    try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
  }

  @AfterEach
  void closeAll() {
    nodes.forEach(node -> node.transport.close());
    assertThat(crashes).isEmpty();
    await()
        .pollInterval(Duration.ofMillis(5))
        .until(() ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("under-test")));
  }

  /** Sends until a datagram arrives. */
  private void awaitHeard(Node from, BatchSink through, Node to) {
    int number = numbers.incrementAndGet();
    await()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> {
          from.send(through, number);
          return to.heard.contains(number);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "auto"})
  void aFurtherGroupIsHeardOnlyWhileItIsJoined(String transport) throws IOException {
    String url = "fjm2://localhost:" + port + "?transport=" + transport;
    Node sender = new Node(url);
    Node witness = new Node(url);
    Node fickle = new Node(url);
    sender.transport.setLoopback(true);
    BatchSink first = sender.transport.openOutlet(0, 0, threads);
    BatchSink fourth = sender.transport.openOutlet(3, 0, threads);
    witness.transport.setJoined(3, true);
    fickle.transport.setJoined(2, true);
    awaitHeard(sender, fourth, witness);
    awaitHeard(sender, first, fickle);
    assertThat(fickle.heard).containsExactly(numbers.get());

    fickle.transport.setJoined(3, true);
    awaitHeard(sender, fourth, fickle);

    fickle.transport.setJoined(3, false);
    fickle.transport.setJoined(0, false);
    await()
        .until(() -> {
          awaitHeard(sender, fourth, witness);
          awaitHeard(sender, first, fickle);
          return !fickle.heard.contains(numbers.get() - 1);
        });
  }

  @Test
  void anotherNodeOfTheHostTakesOverAUnicastDomainsPort() throws IOException {
    String url = "fjm2://unicast:" + port + "?interface=127.0.0.1";
    Node holder = new Node(url);
    Node heir = new Node(url + "&transport=nio");
    BatchSink out = heir.transport.openOutlet(5, 34, threads);
    awaitHeard(heir, out, holder);
    assertThat(heir.transport.localAddress().getPort()).isNotEqualTo(port);

    holder.transport.close();
    await().until(this::isPortTaken);

    awaitHeard(heir, out, new Node(url));
  }

  private boolean isPortTaken() {
    try {
      new DatagramSocket(port, InetAddress.getLoopbackAddress()).close();
      return false;
    } catch (IOException taken) {
      return true;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KEY\r\n", "\uFEFFKEY", "\n\n  KEY \t\n\n", "UPPER\n"})
  void aKeyFileWorksAsPeopleSaveItAndTakesRoomButNotGso(String form) throws IOException {
    String key = SharedKey.generate();
    String url = "fjm2://localhost:" + port + "?keyFile=";
    Files.writeString(
        folder.resolve("my key+1.txt"),
        form.replace("KEY", key).replace("UPPER", key.toUpperCase(Locale.ROOT)));
    Node clean = new Node(url + Files.writeString(folder.resolve("clean"), key));
    Node saved = new Node(url + folder.resolve("my key+1.txt"));
    saved.transport.setLoopback(true);
    BatchSink out = saved.transport.openOutlet(0, 0, threads);
    boolean segmented = out.canSegment();

    awaitHeard(saved, out, clean);

    assertThat(saved.transport.datagramSize()).isBetween(1400, 1472 - Seal.OVERHEAD_BYTES);
    assertThat(out.canSegment()).isEqualTo(segmented);
  }

  @Test
  void aMissingKeyFileStopsTheNode() {
    assertThatThrownBy(() -> new Node("fjm2://localhost?keyFile=" + folder.resolve("absent")))
        .hasMessageContainingAll("absent", "keygen");
  }

  /** A kernel without GSO needs it, for the second writer. */
  @ParameterizedTest
  @EnumSource(names = {"NIO", "AUTO"})
  void sendingSocketKnowsItsPort(Options.Transport kind) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    UdpSocket socket = UdpSocket.Factory.of(kind).open(loopback);
    try {
      assertThat(
              socket.connect(
                  new InetSocketAddress(loopback, 0), new InetSocketAddress(loopback, port)))
          .isPositive();
    } finally {
      socket.close();
    }
  }
}
