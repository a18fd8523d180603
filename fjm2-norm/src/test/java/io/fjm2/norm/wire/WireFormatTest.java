package io.fjm2.norm.wire;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bytes against the figures and examples of the RFCs. */
class WireFormatTest {
  private final ByteBuffer out = ByteBuffer.allocate(200);
  private final PacketWriter writer = new PacketWriter(0x0A0B0C0D, 0x1234);
  private final SymbolId id = new SymbolId();
  private final NormPacket packet = new NormPacket();
  private final Counters counters = new Counters();

  private void assertBytes(String hex) {
    assertThat(HexFormat.of().formatHex(out.array(), 0, out.position()))
        .isEqualTo(hex.replace(" ", ""));
  }

  @ParameterizedTest
  @CsvSource({
    // RFC 5740 figures 4, 5 and 7
    "SMALL_BLOCK, 4, 120a0000 0a0b0c0d 12344c42 20810007 00000102 00200003 40040000 00012345 00000578 00200004",
    // RFC 5510 figures 5 and 6
    "REED_SOLOMON, 4, 12080000 0a0b0c0d 12344c42 20050007 00010203 40030000 00012345 05782004",
    // RFC 5445 figures 1 and 2
    "COMPACT_NO_CODE, 0, 12090000 0a0b0c0d 12344c42 20000007 01020003 40040000 00012345 00000578 00000020"
  })
  void dataHeader(FecScheme scheme, int parity, String hex) {
    Fti fti = new Fti(scheme, 0x12345, 1400, 32, parity);
    id.set(scheme, 7, 0x102, 32, 3);
    writer.advertise(MILLISECONDS.toNanos(1), 4, 1000);
    writer.data(out, Norm.FLAG_STREAM, id);
    writer.fti(out, fti);
    writer.endHeader(out);

    assertBytes(hex);
    assertThat(packet.parse(out.flip(), counters)).isTrue();
    assertThat(packet.fti()).isEqualTo(fti);
    assertThat(packet.id.sameAs(id)).isTrue();
  }

  @Test
  void repairRequestsOfTheFirstExample() {
    RepairRequestWriter requests = new RepairRequestWriter(200);
    requests.reset(200);
    for (int symbol : new int[] {2, 5, 8}) {
      requests.symbols(FecScheme.SMALL_BLOCK, 12, 3, 32, symbol, symbol);
    }
    requests.appendTo(out);
    assertBytes(
        "01010024 8100000c 00000003 00200002 8100000c 00000003 00200005 8100000c 00000003 00200008");
  }

  @Test
  void repairRequestsOfTheSecondExample() {
    writer.feedback(out, 0, 1, 2, 3_000_004);
    writer.endHeader(out);
    assertBytes("14060000 0a0b0c0d 00000001 00020000 00000003 00000004");
    out.put(
        HexFormat.of()
            .parseHex(
                "02010018"
                    + "810000120000000600200005"
                    + "81000012000000060020000a"
                    + "0105000c"
                    + "810000130000000100200003"));
    assertThat(packet.parse(out.flip(), counters)).isTrue();

    RepairRequestReader reader = new RepairRequestReader();
    List<String> read = new ArrayList<>();
    for (reader.reset(packet); reader.next(); ) {
      read.add(
          reader.flags
              + ":"
              + reader.first.objectId
              + "/"
              + reader.first.block
              + "/"
              + reader.first.symbol
              + "-"
              + reader.last.symbol);
    }
    assertThat(read).containsExactly("1:18/6/5-10", "5:19/1/3-3");
  }

  @Test
  void quantizedValuesOfTheRfcs() {
    assertThat(Quantized.rateCode(32_000)).isEqualTo(0x51F4);
    assertThat(IntStream.of(10, 50, 100, 10_000, 500_000_000).map(Quantized::groupSizeCode))
        .containsExactly(0, 8, 1, 3, 15);
    assertThat(Quantized.rttNs(0)).isEqualTo(1000);
    assertThat(Quantized.rttNs(76)).isBetween(1_046_000L, 1_048_000L);
    assertThat(Quantized.rttNs(255)).isEqualTo(SECONDS.toNanos(1000));
  }

  @Test
  void partitionFollowsRfc5052() {
    for (int segments = 1; segments < 400; segments++) {
      Partition partition =
          Partition.ofData(new Fti(FecScheme.SMALL_BLOCK, 10L * segments - 3, 10, 32, 0));
      int blocks = (segments + 31) / 32;
      for (int block = 0, start = 0; block < blocks; start += partition.length(block++)) {
        assertThat(partition.length(block))
            .isEqualTo(segments / blocks + (block < segments % blocks ? 1 : 0));
        assertThat(partition.start(block)).isEqualTo(start);
        assertThat(partition.blockOf(start)).isEqualTo(block);
        assertThat(partition.blockOf(start + partition.length(block) - 1)).isEqualTo(block);
      }
    }
  }

  @Test
  void everyTruncatedHeaderIsCountedAsInvalid() {
    writer.data(out, 0, id);
    writer.fti(out, new Fti(FecScheme.SMALL_BLOCK, 1, 1, 1, 1));
    writer.endHeader(out);
    for (int length = 0; length < out.position(); length++) {
      assertThat(packet.parse(out.slice(0, length), counters)).isFalse();
    }
    assertThat(counters.get(Counter.INVALID_DATAGRAMS)).isEqualTo(out.position());
  }
}
