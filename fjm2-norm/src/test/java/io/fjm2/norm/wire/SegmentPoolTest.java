package io.fjm2.norm.wire;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SegmentPoolTest {
  private final SegmentPool pool = new SegmentPool();

  private List<NormDataMessage> use(int count) {
    List<NormDataMessage> taken = Stream.generate(() -> pool.take(1400)).limit(count).toList();
    taken.forEach(pool::give);
    return taken;
  }

  @Test
  void aTrickleAfterABurstKeepsOnlyWhatItUses() {
    List<NormDataMessage> burst = use(100);
    for (int second = 0; second <= 4; second++) {
      assertThat(burst).containsAll(use(3));
      pool.poll(SECONDS.toNanos(second));
    }

    assertThat(use(100)).filteredOn(burst::contains).hasSize(3);
  }

  @Test
  void anIdlePoolEmptiesAndThenAsksForNoPoll() {
    List<NormDataMessage> burst = use(100);
    pool.poll(pool.deadlineNs());
    pool.poll(pool.deadlineNs());

    assertThat(pool.deadlineNs()).isEqualTo(Long.MAX_VALUE);
    assertThat(use(1)).doesNotContainAnyElementsOf(burst);
  }
}
