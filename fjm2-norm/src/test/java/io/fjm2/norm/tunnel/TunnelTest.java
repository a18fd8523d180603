package io.fjm2.norm.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.Sealer;
import io.fjm2.norm.seal.SharedKey;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TunnelTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  @TempDir Path folder;
  private final List<AutoCloseable> open = new ArrayList<>();
  private final List<Throwable> crashes = new CopyOnWriteArrayList<>();
  private SharedKey key;

  private final class End implements Tunnel.Listener, PacketHandler {
    final Tunnel tunnel;
    final List<Pipe> opened = new CopyOnWriteArrayList<>();
    final List<String> closed = new CopyOnWriteArrayList<>();
    final List<String> received = new CopyOnWriteArrayList<>();

    End(String name, InetAddress host, String transport) throws IOException {
      TransportSettings settings =
          TransportSettings.of(Fjm2Url.parse("fjm2://localhost?transport=" + transport));
      // A port that TCP has just been given is all but surely free for UDP too.
      int port;
      try (ServerSocket free = new ServerSocket(0, 1, host)) {
        port = free.getLocalPort();
      }
      tunnel =
          new Tunnel(
              new TunnelSettings(name, new InetSocketAddress(host, port), true, key, settings),
              this,
              Threads.named(name, Thread.NORM_PRIORITY, (thread, cause) -> crashes.add(cause)),
              new Counters());
      open.add(tunnel::close);
      tunnel.start();
    }

    End(String name) throws IOException {
      this(name, LOOPBACK, "auto");
    }

    InetSocketAddress address() {
      return tunnel.port().localAddress();
    }

    End dial(InetSocketAddress... targets) {
      tunnel.dial(List.of(targets));
      return this;
    }

    Pipe pipe(int number) {
      soon(() -> opened.size() >= number);
      return opened.get(number - 1);
    }

    long refused(String reason) {
      return tunnel.refusals().get(reason);
    }

    /** Sends the longest datagram that the pipe takes, until it arrives. */
    void reach(End other, String word) {
      soon(() -> {
        if (!opened.isEmpty()) {
          Pipe pipe = opened.get(opened.size() - 1);
          pipe.send(ByteBuffer.allocate(pipe.datagramSize()).put(word.getBytes(UTF_8)).clear());
        }
        return other.received.contains(word);
      });
    }

    @Override
    public void onOpened(Pipe pipe) {
      pipe.attach(this);
      opened.add(pipe);
    }

    @Override
    public void onClosed(Pipe pipe, String why) {
      pipe.detach();
      closed.add(why);
    }

    @Override
    public void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs) {
      received.add(UTF_8.decode(datagram).toString().trim());
    }

    @Override
    public long poll() {
      return Long.MAX_VALUE;
    }
  }

  private static void soon(Callable<Boolean> condition) {
    await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(20)).until(condition);
  }

  private SharedKey newKey() throws IOException {
    return SharedKey.read(Files.writeString(folder.resolve("key"), SharedKey.generate()));
  }

  private Middlebox before(End listener) throws IOException {
    Middlebox box = new Middlebox(listener.address());
    open.add(box);
    return box;
  }

  @BeforeEach
  void makeKey() throws IOException {
    key = newKey();
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable one : open) {
      one.close();
    }
    assertThat(crashes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void endsThatDialEachOtherAndThemselvesGetOnePipe(String transport) throws IOException {
    End north = new End("Zürich\nnorth", LOOPBACK, transport);
    End south = new End("south", LOOPBACK, transport);
    north
        .dial(north.address(), south.address())
        .reach(south.dial(north.address(), south.address()), "hello");
    south.reach(north, "back");
    assertThat(north.opened)
        .singleElement()
        .matches(pipe -> pipe.run() == south.tunnel.run() && !pipe.isTcp());
    assertThat(south.opened).extracting(Pipe::name).containsExactly("Zürich?north");
    assertThat(north.pipe(1).datagramSize()).isEqualTo(1472 - Seal.OVERHEAD_BYTES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "epoll"})
  void endOfAnotherAddressFamilyIsReachedByTcp(String transport) throws IOException {
    InetAddress ipv6 = InetAddress.getByName("::1");
    assumeTrue(NetworkInterface.getByInetAddress(ipv6) != null, "needs IPv6 on loopback");
    End listener = new End("listener", ipv6, transport);
    End six = new End("six", ipv6, transport).dial(listener.address());
    End four = new End("four", LOOPBACK, transport).dial(listener.address());
    six.reach(listener, "six");
    four.reach(listener, "four");
    assertThat(List.of(six.pipe(1).isTcp(), four.pipe(1).isTcp())).containsExactly(false, true);
    assertThat(six.pipe(1).datagramSize()).isEqualTo(1452 - Seal.OVERHEAD_BYTES);
  }

  @Test
  void findsNarrowPathAndFollowsItWhenItNarrowsFurther() throws IOException {
    End listener = new End("listener");
    Middlebox box = before(listener);
    box.longest = 1400;
    End dialer = new End("dialer").dial(box.address());
    assertThat(List.of(dialer.pipe(1), listener.pipe(1)))
        .allMatch(pipe -> pipe.datagramSize() == 1392 - Seal.OVERHEAD_BYTES);
    box.longest = 1252;
    assertThat(List.of(dialer.pipe(2), listener.pipe(2)))
        .allMatch(pipe -> pipe.datagramSize() == 1252 - Seal.OVERHEAD_BYTES);
    dialer.reach(listener, "narrow");
    assertThat(dialer.closed).singleElement().asString().contains("shorter packets");
  }

  @Test
  void pipeOutlivesItsNatMapping() throws IOException {
    End listener = new End("listener");
    Middlebox box = before(listener);
    End dialer = new End("dialer").dial(box.address());
    listener.reach(dialer, "before");
    box.remap();
    listener.reach(dialer, "after");
    assertThat(listener.opened).hasSize(1);
  }

  @Test
  void replayedAndAlteredPacketsAreRefusedEvenAfterRestart() throws IOException {
    End listener = new End("listener");
    Middlebox box = before(listener);
    End dialer = new End("dialer").dial(box.address());
    dialer.reach(listener, "secret");
    dialer.tunnel.close();
    List<byte[]> recording = List.copyOf(box.recorded);
    assertThat(recording)
        .noneMatch(bytes -> new String(bytes, UTF_8).matches("(?s).*(secret|dialer).*"));
    byte[] altered = recording.get(recording.size() - 1).clone();
    altered[40] ^= 1;
    End restarted = new End("restarted");
    try (DatagramSocket stranger = new DatagramSocket(0, LOOPBACK)) {
      stranger.send(new DatagramPacket(altered, altered.length, listener.address()));
      soon(() -> listener.refused("altered") == 1);
      int delivered = listener.received.size();
      for (byte[] bytes : recording) {
        stranger.send(new DatagramPacket(bytes, bytes.length, listener.address()));
        stranger.send(new DatagramPacket(bytes, bytes.length, restarted.address()));
      }
      soon(() -> listener.refused("replayed") == recording.size());
      assertThat(listener.received).hasSize(delivered);
    }
    soon(() -> restarted.refused("stale") > 0);

    box.listener = restarted.address();
    new End("live").dial(box.address()).reach(restarted, "fresh");
    assertThat(restarted.received).containsOnly("fresh");
    assertThat(restarted.opened).extracting(Pipe::name).containsExactly("live");
  }

  @Test
  void restartedPeerReplacesItsOldPipeAtOnce() throws IOException {
    End first = new End("first");
    Middlebox box = before(first);
    End dialer = new End("dialer").dial(box.address());
    dialer.reach(first, "one");
    first.tunnel.close();
    End second = new End("second");
    box.listener = second.address();
    dialer.reach(second, "two");
    assertThat(dialer.closed).containsExactly("it has restarted");
  }

  @Test
  void strangerGetsNoAnswerByUdpOrTcp() throws IOException {
    End listener = new End("listener");
    try (DatagramSocket stranger = new DatagramSocket(0, LOOPBACK)) {
      ByteBuffer greeting = ByteBuffer.allocate(400);
      new Sealer(new Seal(newKey(), "tunnel"))
          .greet(null, true, ByteBuffer.allocate(200), 0, greeting);
      stranger.send(new DatagramPacket(greeting.array(), greeting.position(), listener.address()));
      stranger.send(new DatagramPacket(new byte[100], 100, listener.address()));
      soon(() -> listener.refused("wrong_key") == 2);
      stranger.setSoTimeout(1);
      assertThatThrownBy(() -> stranger.receive(new DatagramPacket(new byte[1], 1)))
          .isInstanceOf(java.net.SocketTimeoutException.class);
    }
    for (byte[] bytes : List.of(new byte[] {'G', 'E'}, Arrays.copyOf(new byte[] {0, 50}, 52))) {
      try (Socket stranger = new Socket(LOOPBACK, listener.address().getPort())) {
        stranger.getOutputStream().write(bytes);
        assertThat(stranger.getInputStream().readAllBytes()).isEmpty();
      }
    }
    assertThat(listener.tunnel.refusals())
        .containsEntry("oversized", 1L)
        .containsEntry("wrong_key", 3L);
    assertThat(listener.opened).isEmpty();
  }

  @Test
  void closedConnectionLeavesNoTimerToHoldIt() {
    EmbeddedChannel channel =
        new EmbeddedChannel(new TcpWay(null, new InetSocketAddress(LOOPBACK, 1)));
    assertThat(channel.runScheduledPendingTasks()).isPositive();

    channel.pipeline().fireChannelInactive();

    assertThat(channel.runScheduledPendingTasks()).isNegative();
  }
}
