package io.fjm2.system.soak;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.system.soak.Entry.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The soak, in its short form unless {@code benchmarks/soak} runs it. */
class SoakTest {
  private static final long SOAK_SECONDS = Long.getLong("soak.seconds", 25);
  private static final long SEED = Long.getLong("soak.seed", 1);

  @Test
  @Timeout(value = 2, unit = DAYS) // every wait in it has a limit of its own
  void promisesHoldUnderFaultsAndTheCheckerFindsPlantedOnes() throws Exception {
    Path folder =
        Files.createTempDirectory(Path.of("target").toAbsolutePath(), "soak-" + SEED + "-");
    System.out.println("Logs are in " + folder);
    try (Fleet fleet = new Fleet(folder)) {
      fleet.start();
      fleet.awaitRecovery();
      Faults faults = new Faults(fleet, SEED);
      long lengthMs = SECONDS.toMillis(SOAK_SECONDS);
      for (long startMs = Entry.nowMs(); Entry.nowMs() - startMs < lengthMs; ) {
        faults.deal(Entry.nowMs() - startMs > lengthMs / 3);
      }
      fleet.awaitRecovery();
      fleet.tellAll("finish");
      // The last messages and loss events are still on their way.
      await()
          .atMost(Duration.ofSeconds(40 + SOAK_SECONDS / 20))
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(() -> assertThat(new Checker(Log.readAll(folder)).breaches()).isEmpty());
    }
    List<Entry> entries = Log.readAll(folder);
    Checker checker = new Checker(entries);
    System.out.println(checker.summary());
    assertThat(checker.breaches()).isEmpty();

    plantFaults(entries);
  }

  /** On the first messages of a1, which is never ended and gets its own whatever the seed. */
  private static void plantFaults(List<Entry> entries) {
    int fast = indexOf(entries, got("FAST", 5));
    Entry work = entries.get(indexOf(entries, got("WORK", 5)));
    assertFound(entries, "promise 2", all -> all.remove(fast));
    assertFound(entries, "promise 1", all -> all.add(fast, all.get(fast)));
    assertFound(
        entries, "promise 1", all -> Collections.swap(all, fast, indexOf(all, got("FAST", 6))));
    assertFound(entries, "were reported lost", all -> all.add(overstatedLoss(all)));
    assertFound(entries, "rest of its commit", all -> all.removeIf(got("BATCH", 1)));
    assertFound(entries, "the queue never came", all -> all.removeIf(got("WORK", 5)));
    assertFound(entries, "of b1 never came", all -> all.removeIf(got("DURABLE", 5)));
    assertFound(entries, "not marked", all -> all.addAll(List.of(work, work)));
    Entry late = entry(Kind.GOT, Entry.nowMs(), "WORK", "a1.1", "5", "true");
    assertFound(entries, "after it was acknowledged", all -> all.add(late));
    assertFound(entries, "failed to close", all -> all.add(entry(Kind.UNCONFIRMED, 0, "0")));
    assertFound(entries, "promise 4", all -> all.add(entry(Kind.REFUSED, 0, "SLOW", "1")));
    assertFound(
        entries,
        "promise 5",
        all -> {
          all.removeIf(entry -> entry.kind() == Kind.USAGE);
          for (int i = 0; i < Checker.LEAST_SAMPLES; i++) {
            all.add(entry(Kind.USAGE, i, "1", "1", "1", "" + i));
          }
        });
  }

  private static void assertFound(List<Entry> entries, String breach, Consumer<List<Entry>> plant) {
    List<Entry> changed = new ArrayList<>(entries);
    plant.accept(changed);
    assertThat(new Checker(changed).breaches()).anyMatch(text -> text.contains(breach));
  }

  private static Entry overstatedLoss(List<Entry> entries) {
    Entry start = entries.get(indexOf(entries, entry -> entry.life().equals("a1.1")));
    return entry(Kind.LOSS, start.atMs(), start.word(0), Flow.FAST.destination(), "7");
  }

  private static Entry entry(Kind kind, long atMs, String... words) {
    return new Entry("a1.1", atMs, kind, List.of(words));
  }

  private static Predicate<Entry> got(String consumer, int number) {
    List<String> words = List.of(consumer, "a1.1", "" + number);
    return entry -> entry.kind() == Kind.GOT && entry.words().subList(0, 3).equals(words);
  }

  private static int indexOf(List<Entry> entries, Predicate<Entry> test) {
    return entries.indexOf(entries.stream().filter(test).findFirst().orElseThrow());
  }
}
