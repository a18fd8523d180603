package io.fjm2.norm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fjm2.api.Counter;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.sim.Payloads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The public API, over real sockets on loopback. */
class NormSessionTest {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private static int freePort() throws IOException {
    try (DatagramSocket socket = new DatagramSocket(0, LOOPBACK)) {
      return socket.getLocalPort();
    }
  }

  private static NormSession.Builder group(int port, String transport) {
    return NormSession.multicast(new InetSocketAddress("239.255.70.9", port))
        .options("interface=127.0.0.1&ttl=0&transport=" + transport);
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "auto"})
  void objectWithInfoReachesEveryReceiver(String transport) throws Exception {
    int port = freePort();
    byte[] data = Payloads.of(1, 3_000_000);
    try (NormSession first = group(port, transport).open();
        NormSession second = group(port, transport).open()) {
      try (NormSession sender =
          group(port, transport).nodeId(7).fecScheme(FecScheme.REED_SOLOMON).open()) {
        sender.send(data, "report.csv".getBytes(UTF_8));
        for (NormSession receiver : List.of(first, second)) {
          NormEvent.DataObject object = (NormEvent.DataObject) receiver.receive(PATIENCE);
          assertThat(Arrays.equals(object.data(), data)).isTrue();
          assertThat(object.info()).asString(UTF_8).isEqualTo("report.csv");
        }
        assertThat(sender.awaitConfirmed(PATIENCE)).isTrue();
        assertThat(sender.receiverCount()).isEqualTo(2);
      }
      assertThat(first.receive(PATIENCE)).isEqualTo(new NormEvent.SenderGone(7, true));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nio", "auto"})
  void unicastSessionCarriesAStreamToItsEnd(String transport) throws Exception {
    int here = freePort();
    byte[] data = Payloads.of(1, 5_000_000);
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    NormSession receiver;
    try (NormSession sender =
        NormSession.unicast(0, new InetSocketAddress(LOOPBACK, here))
            .options("transport=" + transport)
            .open()) {
      receiver =
          NormSession.unicast(here, sender.localAddress()).options("transport=" + transport).open();
      for (int at = 0; at < data.length; at += 1000) {
        sender.write(Arrays.copyOfRange(data, at, at + 1000));
      }
    }
    try (receiver) {
      NormEvent event = receiver.receive(PATIENCE);
      for (; event instanceof NormEvent.StreamData more; event = receiver.receive(PATIENCE)) {
        received.write(more.data());
      }
      assertThat(event).isInstanceOf(NormEvent.StreamEnd.class);
    }
    assertThat(Arrays.equals(received.toByteArray(), data)).isTrue();
  }

  @Test
  void unicastDataIsUnconfirmedUntilThePeerHasAnswered() throws Exception {
    int there = freePort();
    try (NormSession sender =
        NormSession.unicast(0, new InetSocketAddress(LOOPBACK, there)).open()) {
      sender.send(new byte[1], null);
      assertThat(sender.awaitConfirmed(Duration.ofMillis(300))).isFalse();

      try (NormSession receiver = NormSession.unicast(there, sender.localAddress()).open()) {
        assertThat(sender.awaitConfirmed(PATIENCE)).isTrue();
        await().until(() -> receiver.counters().get(Counter.ACKS_SENT) > 0);
      }
    }
  }

  @Test
  void misuseIsRefusedWithTheRemedy() throws Exception {
    NormSession session = group(freePort(), "auto").open();
    try (session) {
      assertThatThrownBy(() -> session.send(new byte[0], null))
          .hasMessageContaining("from 1 to maxMessageSize");
      assertThatThrownBy(() -> session.send(new byte[1], new byte[2000]))
          .hasMessageContaining("at most 1424 bytes");
      session.send(new byte[1], null);
      assertThatThrownBy(() -> session.write(new byte[1]))
          .hasMessageContaining("use another for a stream");
    }
    assertThatThrownBy(() -> session.receive(Duration.ZERO))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("closed");
  }
}
