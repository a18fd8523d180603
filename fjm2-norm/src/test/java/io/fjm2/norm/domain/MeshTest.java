package io.fjm2.norm.domain;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.norm.domain.MeshMessage.Kind;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeshTest {
  private static final InetSocketAddress VICTIM = Wires.address(9999);
  private static final int IP_HEADERS = 28;

  private final class Node implements Mesh.Host {
    final Wires.Port port = wires.newPort();
    final MeshRoutes routes = new MeshRoutes();
    final List<String> warnings = new ArrayList<>();
    final List<InetSocketAddress> seeds;
    final Mesh mesh;

    Node(Node... known) {
      seeds = Stream.of(known).map(seed -> seed.port.address).toList();
      mesh =
          new Mesh(
              routes,
              this,
              port,
              new ProbeAnswers(port, port, 1452, true),
              1452,
              () -> wires.nowNs,
              port.counters,
              NetworkObserver.NONE);
      port.unicast = mesh;
    }

    @Override
    public List<InetSocketAddress> seeds() {
      return seeds;
    }

    @Override
    public boolean isResolved() {
      return true;
    }

    @Override
    public void onDeparture() {
      warnings.add("departure");
    }

    @Override
    public void warn(String kind, String text) {
      warnings.add(text);
    }
  }

  private Wires wires = new Wires(1);

  private static byte[] bytes(Kind kind, long sender, long echo, List<MeshMessage.Member> members) {
    return new MeshMessage(kind, 3, sender, 7, echo, members).toDatagram().array();
  }

  /** Returns the challenge that a node gives to an address. */
  private long challenge(Node node, InetSocketAddress from) {
    wires.sent.clear();
    node.mesh.onDatagram(ByteBuffer.wrap(bytes(Kind.CALL, 5, 0, List.of())), from, wires.nowNs);
    return MeshMessage.read(ByteBuffer.wrap(wires.sent.get(0).bytes())).challenge();
  }

  private long bytesTo(InetSocketAddress address) {
    return wires.sent.stream()
        .filter(packet -> address.equals(packet.to()))
        .mapToLong(packet -> packet.bytes().length + IP_HEADERS)
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"0.5, 0.2, 5, 200", "40, 0.05, 5, 50", "0.5, 0, 40, 1"})
  void aNewNodeAndAllOthersKnowEachOtherByTheMiddleOfItsListening(
      double delayMs, double loss, int size, int seeds) {
    for (int seed = 0; seed < seeds; seed++) {
      wires = new Wires(seed);
      List<Node> others = new ArrayList<>(List.of(new Node()));
      while (others.size() < size) {
        others.add(new Node(others.get(others.size() - 1)));
      }
      wires.run(700);
      wires.delayNs = (long) (delayMs * MILLISECONDS.toNanos(1));
      wires.loss = loss;

      Node fresh = new Node(others.get(0));
      while (fresh.port.polledAtNs < 0) {
        wires.run(1);
      }
      wires.run(90);

      assertThat(fresh.routes.fresh()).as("seed %d", seed).hasSize(size);
      assertThat(others).as("seed %d", seed).allMatch(other -> other.routes.fresh().size() == size);
    }
  }

  @Test
  void aPartitionHealsThoughTheSeedHasLeft() {
    Node seed = new Node();
    Node left = new Node(seed);
    Node right = new Node(seed);
    wires.run(500);
    seed.mesh.leave();
    wires.run(1);
    assertThat(left.routes.present()).containsExactly(right.port.address);
    assertThat(left.warnings).containsExactly("departure");

    wires.blocked = packet -> true;
    wires.run(14_000);
    assertThat(left.routes.present()).isEmpty();
    wires.blocked = packet -> seed.port.address.equals(packet.to());
    wires.run(1100);

    assertThat(left.routes.fresh()).contains(right.port.address);
    assertThat(right.routes.fresh()).contains(left.port.address);
  }

  @Test
  void silentSeedsAndNodesThatOnlyOthersHearAreNamed() {
    Node seed = new Node();
    Node left = new Node(seed);
    Node right = new Node(seed);
    Node outside = new Node(seed);
    wires.blocked =
        packet ->
            packet.from().equals(outside.port.address)
                || (packet.from().equals(left.port.address)
                    && right.port.address.equals(packet.to()));

    wires.run(10_000);

    assertThat(outside.warnings)
        .singleElement()
        .asString()
        .contains("No node answers at [10.0.0.1:17002]");
    assertThat(left.warnings).isNotEmpty().allMatch(text -> text.contains("10.0.0.3:17002"));
    assertThat(seed.warnings).isEmpty();
  }

  @Test
  void aForgedSourceGetsNoMoreThanItSentAndIsNotPassedOn() {
    Node node = new Node();
    new Node(node);
    new Node(node);
    wires.run(500);
    long forged = 0;

    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = new byte[1 + wires.random.nextInt(200)];
      wires.random.nextBytes(bytes);
      bytes[0] = (byte) (i % 3 == 0 ? 0xB0 : i % 3 == 1 ? 0x13 : 0xA0 + wires.random.nextInt(7));
      wires.inject(VICTIM, node.port.address, bytes);
      forged += i % 3 == 2 ? Math.min(bytes.length, MeshMessage.HEADER_BYTES) + IP_HEADERS : 0;
    }
    wires.run(3000);

    assertThat(bytesTo(VICTIM)).isPositive().isLessThanOrEqualTo(forged);
    assertThat(node.routes.present()).hasSize(2);
    assertThat(node.port.heard).isEmpty();
  }

  @Test
  void aMemberThatListsAVictimCausesNoMoreThanItSent() {
    Node node = new Node();
    InetSocketAddress liar = Wires.address(500);
    byte[] list =
        bytes(
            Kind.LIST,
            5,
            challenge(node, liar),
            IntStream.range(10, 26).mapToObj(id -> new MeshMessage.Member(id, VICTIM)).toList());

    wires.inject(liar, node.port.address, list);
    wires.run(5000);

    assertThat(bytesTo(VICTIM)).isPositive().isLessThan(list.length);
  }

  @Test
  void aFullTableKeepsItsLiveNodesAndGivesUpItsDeadOnes() {
    Node node = new Node();
    for (int host = 100; host <= 100 + MeshRoutes.MAX_ROUTES; host++) {
      InetSocketAddress from = Wires.address(host);
      byte[] here = bytes(Kind.HERE, host, challenge(node, from), List.of());
      node.mesh.onDatagram(ByteBuffer.wrap(here), from, wires.nowNs);
    }
    assertThat(node.routes.all()).hasSize(MeshRoutes.MAX_ROUTES);
    assertThat(node.port.counters.get(Counter.TABLE_OVERFLOWS)).isOne();

    wires.run(4000);
    Node late = new Node(node);
    wires.run(100);

    assertThat(node.routes.fresh()).containsExactly(late.port.address);
    assertThat(node.routes.all()).hasSize(MeshRoutes.MAX_ROUTES);
  }

  @Test
  void aMembersGarbageNeverThrows() {
    Node node = new Node();
    InetSocketAddress member = Wires.address(500);
    long echo = challenge(node, member);

    for (int i = 0; i < 20_000; i++) {
      byte[] bytes = new byte[26 + wires.random.nextInt(400)];
      wires.random.nextBytes(bytes);
      bytes[0] = (byte) (0xA0 + wires.random.nextInt(16));
      node.mesh.onDatagram(ByteBuffer.wrap(bytes).putLong(18, echo), member, wires.nowNs);
    }

    assertThat(node.port.counters.get(Counter.INVALID_DATAGRAMS)).isPositive();
    assertThat(node.routes.all().size()).isLessThan(2);
  }
}
