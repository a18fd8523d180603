package io.fjm2.norm.domain;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.receiver.DatagramSink;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.SharedKey;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.helpers.NOPLogger;

class KeyGuardTest {
  private record Node(Wires.Port port, DatagramSink out) {
    void say() {
      out.send(ByteBuffer.allocate(40), null);
    }
  }

  private final List<KeyMismatch> mismatches = new ArrayList<>();
  private final NetworkObserver observer =
      new NetworkObserver() {
        @Override
        public void onKeyMismatch(InetSocketAddress from, KeyMismatch mismatch) {
          mismatches.add(mismatch);
        }
      };
  private Wires wires = new Wires(1);
  private SharedKey key;
  private SharedKey otherKey;

  @BeforeEach
  void makeKeys(@TempDir Path folder) throws IOException {
    key = SharedKey.read(Files.writeString(folder.resolve("a"), SharedKey.generate()));
    otherKey = SharedKey.read(Files.writeString(folder.resolve("b"), SharedKey.generate()));
  }

  private Node start(SharedKey with) {
    Wires network = wires;
    Wires.Port port = network.newPort();
    ThrottledLog log = new ThrottledLog(NOPLogger.NOP_LOGGER);
    Guard guard =
        with == null
            ? new NoKey(port, port.counters, log, observer)
            : new KeyGuard(
                new Seal(with, "test"),
                true,
                port,
                () -> network.nowNs,
                port.counters,
                log,
                observer);
    port.unicast = guard.before(port, false);
    port.multicast = guard.before(port, true);
    return new Node(port, guard.datagrams());
  }

  @Test
  void aNewNodeAndAllOthersHearEachOtherWithinItsListeningThroughLossAndWithNoUnicast() {
    for (int seed = 0; seed < 300; seed++) {
      wires = new Wires(seed);
      wires.blocked = packet -> packet.to() != null;
      List<Node> others = List.of(start(key), start(key), start(key));
      wires.run(70);
      wires.loss = 0.2;
      Node fresh = start(key);
      while (fresh.port.polledAtNs < 0) {
        wires.run(1);
      }

      // As the bus does: twelve hellos, each answered by whoever has heard one.
      for (int round = 0; round < 12; round++) {
        fresh.say();
        wires.run(2);
        others.stream()
            .filter(other -> other.port.heard.contains(fresh.port.address))
            .forEach(Node::say);
        wires.run(13);
      }

      assertThat(fresh.port.heard).as("seed %d", seed).hasSize(others.size());
    }
  }

  @Test
  void aRecordingIsNeverPassedOnAndDrawsFewGreetingsWhileALiveNodeStillJoins() {
    Node speaker = start(key);
    Node listener = start(key);
    wires.run(70);
    speaker.say();
    wires.run(1);
    assertThat(listener.port.heard).containsExactly(speaker.port.address);
    List<Wires.Packet> recording = List.copyOf(wires.sent);

    wires = new Wires(2);
    Node restarted = start(key);
    wires.run(70);
    wires.sent.clear();
    for (int ms = 0; ms < 2000; ms++) {
      recording.forEach(packet -> wires.inject(Wires.address(99), null, packet.bytes()));
      wires.run(1);
    }
    assertThat(restarted.port.heard).isEmpty();
    assertThat(wires.sent).hasSizeBetween(2, 2 * (64 + 8));

    Node live = start(key);
    for (int ms = 0; ms < 10; ms++) {
      recording.forEach(packet -> wires.inject(Wires.address(99), null, packet.bytes()));
      live.say();
      wires.run(1);
    }
    assertThat(restarted.port.heard).containsExactly(live.port.address);
  }

  @Test
  void aCopyOfALiveNodesDatagramIsRefused() {
    Node speaker = start(key);
    Node listener = start(key);
    wires.run(70);
    speaker.say();

    wires.inject(Wires.address(99), null, wires.sent.get(wires.sent.size() - 1).bytes());
    wires.run(2);

    assertThat(listener.port.heard).containsExactly(speaker.port.address);
    assertThat(listener.port.counters.get(Counter.REPLAYED_DATAGRAMS)).isOne();
  }

  @Test
  void aCallerWithAnotherKeyOrNoneGetsOneShortNoticeAndNoQuarrelFollows() {
    wires.blocked = packet -> packet.to() == null;
    Node keyed = start(key);
    Node wrong = start(otherKey);
    Node bare = start(null);
    wires.run(70);
    wires.sent.clear();

    wrong.out.send(ByteBuffer.allocate(36), keyed.port.address);
    wires.run(10);
    bare.out.send(ByteBuffer.allocate(36), keyed.port.address);
    wires.run(10);
    keyed.out.send(ByteBuffer.allocate(36), bare.port.address);
    wires.run(10);

    assertThat(mismatches)
        .containsExactly(
            KeyMismatch.DIFFERENT,
            KeyMismatch.DIFFERENT,
            KeyMismatch.THEY_HAVE_NONE,
            KeyMismatch.WE_HAVE_NONE,
            KeyMismatch.WE_HAVE_NONE,
            KeyMismatch.THEY_HAVE_NONE);
    assertThat(wires.sent)
        .map(packet -> packet.bytes().length)
        .containsExactly(69, 34, 36, 34, 69, 1);
    assertThat(keyed.port.heard).isEmpty();
  }
}
