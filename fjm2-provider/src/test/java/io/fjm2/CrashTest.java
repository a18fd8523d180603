package io.fjm2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fjm2.testing.Child;
import io.fjm2.testing.Urls;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Kills the store, a producer or a consumer under load. {@code -Dcrash.rounds=N} makes it longer.
 */
class CrashTest {
  private static final int ROUNDS = Integer.getInteger("crash.rounds", 5);
  private static final List<String> VICTIMS = List.of("consumer", "store", "producer", "store");
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  @TempDir Path folder;
  private final String url = Urls.localhost() + "?durable=true";
  private final Map<String, Child> running = new HashMap<>();

  @BeforeEach
  void startAll() throws IOException {
    for (String role : List.of("store", "consumer", "producer")) {
      start(role, 0);
    }
  }

  @AfterEach
  void killAll() throws InterruptedException {
    for (Child child : running.values()) {
      child.kill();
    }
  }

  @Test
  @Timeout(3600)
  void whatWasConfirmedIsDeliveredAndEveryRepeatIsMarked() throws Exception {
    Random random = new Random(ROUNDS);
    for (int round = 1; round <= ROUNDS; round++) {
      awaitTraffic(random.nextInt(1, 300));
      String victim = VICTIMS.get((round - 1) % VICTIMS.size());
      running.get(victim).kill();
      start(victim, round);
    }
    finish();
  }

  /** The others stop sending to an evicted node, so frames are missing when it wakes. */
  @ParameterizedTest
  @CsvSource({"store, producer", "consumer, store"})
  void theSameHoldsForANodeThatIsPausedUntilItIsEvicted(String victim, String witness)
      throws Exception {
    awaitTraffic(100);

    running.get(victim).setPaused(true);
    running.get(witness).awaitText("no longer awaited");
    running.get(victim).setPaused(false);

    awaitTraffic(100);
    finish();
  }

  private void finish() throws Exception {
    awaitTraffic(1);
    running.remove("producer").kill();

    for (String destination : CrashLoad.DESTINATIONS) {
      long[] sent = LongStream.of(events(destination + ".sent")).map(event -> event / 2).toArray();
      await()
          .atMost(PATIENCE)
          .pollInSameThread()
          .untilAsserted(() -> assertDelivered(destination, sent));
    }
  }

  private void assertDelivered(String destination, long[] sent) throws IOException {
    long[] events = events(destination + ".got");
    Set<Long> got = new HashSet<>();
    long[] unmarked =
        LongStream.of(events).filter(event -> !got.add(event / 2) && event % 2 == 0).toArray();
    assertThat(unmarked).as("repeats from %s that are not marked", destination).isEmpty();
    assertThat(LongStream.of(sent).filter(number -> !got.contains(number)).count())
        .as("missing from %s", destination)
        .isZero();
    if (destination.equals("relayed")) {
      assertThat(
              got.stream().map(number -> number / CrashLoad.COMMIT_SIZE).distinct().count()
                  * CrashLoad.COMMIT_SIZE)
          .as("the messages of the commits that arrived in part or whole")
          .isEqualTo(got.size());
    }
    System.out.printf(
        "%s: %d confirmed, %d delivered, %d marked repeats%n",
        destination, sent.length, got.size(), events.length - got.size());
  }

  private void start(String role, int round) throws IOException {
    running.put(
        role,
        new Child(
            Child.java(CrashLoad.class, role, url, folder.toString(), Integer.toString(round))));
    running.get(role).awaitText("ready");
  }

  /** Waits until every destination has had so many more messages sent and delivered. */
  private void awaitTraffic(int messages) {
    Map<String, Long> goals = new HashMap<>();
    for (String destination : CrashLoad.DESTINATIONS) {
      for (String log : List.of(destination + ".sent", destination + ".got")) {
        goals.put(log, length(log) + (long) messages * Long.BYTES);
      }
    }
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(3))
        .until(() -> {
          running.values().forEach(child -> assertThat(child.isAlive()).as(child::err).isTrue());
          return goals.entrySet().stream()
              .allMatch(goal -> length(goal.getKey()) >= goal.getValue());
        });
  }

  private long length(String log) {
    return folder.resolve(log).toFile().length();
  }

  private long[] events(String log) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(log)));
    long[] events = new long[bytes.remaining() / Long.BYTES];
    bytes.asLongBuffer().get(events);
    return events;
  }
}
