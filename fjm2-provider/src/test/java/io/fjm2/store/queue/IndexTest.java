package io.fjm2.store.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.store.journal.Disk;
import io.fjm2.store.wire.Keys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexTest {
  /** Enough entries that pages split, merge, and go to the scratch file and back. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void itAgreesWithASortedMap(long seed, @TempDir Path folder) throws IOException {
    Random random = new Random(seed);
    TreeMap<Long, Long> model = new TreeMap<>();
    try (Pages pages = new Pages(folder, new Disk())) {
      Index index = new Index(pages);
      for (int step = 0; step < 500_000; step++) {
        long number = random.nextInt(4) == 0 ? random.nextInt(step + 1) : step;
        long key = Keys.key(random.nextInt(3), number);
        assertThat(index.find(key)).isEqualTo(model.containsKey(key));
        if (model.putIfAbsent(key, key * 31) == null) {
          index.insert(key);
          index.setPlace(key * 31, Integer.MAX_VALUE);
          index.setOwner(number % 1000 == 0 ? Index.MAX_OWNER : Index.DELAYED, number);
        }
      }
      for (long key : List.copyOf(model.keySet())) {
        if (random.nextInt(10) > 0) {
          assertThat(index.find(key)).isTrue();
          index.remove();
          model.remove(key);
        }
      }

      assertThat(index.size()).isEqualTo(model.size());
      assertThat(list(index.ownedBy(Index.MAX_OWNER, model.size())))
          .isEqualTo(model.keySet().stream().filter(key -> Keys.number(key) % 1000 == 0).toList());
      assertThat(list(index.due(999)))
          .isEqualTo(
              model.keySet().stream()
                  .filter(key -> Keys.number(key) > 0 && Keys.number(key) <= 999)
                  .toList());
      for (long from = 0; index.seek(from); from = index.key() + 1) {
        assertThat(Map.entry(index.key(), index.location())).isEqualTo(model.pollFirstEntry());
      }
      assertThat(model).isEmpty();
    }
  }

  private static List<Long> list(Keys keys) {
    return IntStream.range(0, keys.size()).mapToObj(keys::get).toList();
  }
}
