package io.fjm2.norm.fec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReedSolomonTest {
  private final ReedSolomon code = new ReedSolomon();

  private byte[] parity(byte[][] sources, int maxLength, int index) {
    code.begin(sources.length, maxLength);
    IntStream.range(0, sources.length).forEach(i -> code.know(i, sources[i]));
    byte[] out = new byte[sources[0].length];
    code.compute(sources.length + index, out, out.length);
    return out;
  }

  @Test
  void matrixIsTheOneThatNrlUses() {
    byte[][] identity = new byte[4][8];
    IntStream.range(0, 4).forEach(i -> identity[i][i] = 1);

    assertThat(HexFormat.of().formatHex(parity(identity, 4, 0), 0, 4)).isEqualTo("7740380e");
    assertThat(HexFormat.of().formatHex(parity(identity, 4, 1), 0, 4)).isEqualTo("c7a70d6c");
  }

  @Test
  void anyKSymbolsOfABlockGiveBackTheRest() {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      int maxLength = random.nextInt(1, 200);
      int length = random.nextBoolean() ? maxLength : random.nextInt(1, maxLength + 1);
      byte[][] sources = new byte[length][24];
      Stream.of(sources).forEach(random::nextBytes);
      List<byte[]> symbols = new ArrayList<>(List.of(sources));
      IntStream.range(0, random.nextInt(1, 56))
          .forEach(index -> symbols.add(parity(sources, maxLength, index)));
      List<Integer> ids = new ArrayList<>(IntStream.range(0, symbols.size()).boxed().toList());
      Collections.shuffle(ids, random);

      code.begin(length, maxLength);
      ids.subList(0, length).forEach(id -> code.know(id, symbols.get(id)));
      for (int lost : ids.subList(length, ids.size())) {
        byte[] rebuilt = new byte[24];
        code.compute(lost, rebuilt, rebuilt.length);
        assertThat(rebuilt).isEqualTo(symbols.get(lost));
      }
    }
  }
}
