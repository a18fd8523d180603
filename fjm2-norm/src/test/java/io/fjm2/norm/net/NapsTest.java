package io.fjm2.norm.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NapsTest {
  private static final int FULL = 1472;
  private static final int BURST = 44;
  private static final int MAX_BATCH = 1024;

  private Naps naps = new Naps(MAX_BATCH, 4 << 20);

  private long batch(int count, int lastLength) {
    for (int i = 1; i <= count; i++) {
      naps.onDatagram(i == count ? lastLength : FULL);
    }
    return naps.afterBatch(count);
  }

  private long[] bursts(int count) {
    return LongStream.generate(() -> batch(BURST, FULL)).limit(count).toArray();
  }

  @Test
  void aFloodOfBurstsIsReadAtIntervals() {
    assertThat(bursts(30)).startsWith(0, 0).endsWith(Naps.FLOOD_NAP_NS);
  }

  @Test
  void aSmallSocketBufferIsNotLeftToFill() {
    naps = new Naps(MAX_BATCH, 208 << 10);
    assertThat(bursts(30)).containsOnly(0);
  }

  @Test
  void aStreamOfSingleDatagramsIsReadAtIntervals() {
    assertThat(LongStream.generate(() -> batch(1, FULL)).limit(40).toArray())
        .startsWith(0, 0)
        .endsWith(Naps.STREAM_NAP_NS);
  }

  @Test
  void neitherTheEndOfAFloodNorAnUnemptiedSocketWaits() {
    bursts(30);
    assertThat(batch(MAX_BATCH, FULL)).isZero();
    assertThat(batch(BURST, 300)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 700, FULL - 1})
  void largeMessagesOneAtATimeAreNeverHeldUp(int tailBytes) {
    for (int message = 0; message < 100; message++) {
      assertThat(bursts(3)).containsOnly(0);
      assertThat(batch(10, tailBytes)).isZero();
    }
  }
}
