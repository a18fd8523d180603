package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.wire.Terms;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupsTest {
  private static final Terms EIGHT = new Terms(false, 8);

  private final Simulator simulator = new Simulator(1);

  private SimNode node(Terms terms) {
    return new SimNode(simulator, 0, 0, terms);
  }

  private static long joined(SimNode node) {
    return IntStream.range(0, EIGHT.groups()).filter(node::hasJoined).count();
  }

  @Test
  void nodeJoinsOnlyTheGroupsOfItsTopicsAndLeavesThemLater() {
    String topic =
        IntStream.range(0, 99)
            .mapToObj(i -> "t." + i)
            .filter(name -> Groups.of(name, 8) > 0)
            .findFirst()
            .orElseThrow();
    SimNode.Subscriber one = node(EIGHT).subscribe(topic);
    SimNode.Subscriber all = node(EIGHT).subscribe("t.*");
    assertThat(List.of(joined(one.node), joined(all.node))).containsExactly(2L, 8L);
    SimNode publisher = node(EIGHT);
    for (int i = 0; i < 1000; i++) {
      publisher.send("t." + i, 10);
    }
    CompletableFuture<Void> commit = publisher.tryCommit(List.of("t.1", "t.2", "t.3", topic), 10);
    simulator.runUntil(() -> commit.isDone() && all.count == 1004, Duration.ofSeconds(1));
    assertThat(one.count).isGreaterThanOrEqualTo(2);

    all.close();
    simulator.runFor(Duration.ofSeconds(31));
    assertThat(List.of(joined(one.node), joined(all.node))).containsExactly(2L, 1L);
    assertThat(publisher.warnings).isEmpty();
  }

  @Test
  void namesSpreadEvenly() {
    Map<Integer, Long> counts =
        IntStream.range(0, 8000)
            .boxed()
            .collect(
                Collectors.groupingBy(i -> Groups.of("prices." + i, 8), Collectors.counting()));
    assertThat(counts.values()).hasSize(8).allMatch(count -> count > 850 && count < 1150);
  }

  @ParameterizedTest
  @CsvSource({"false, 8, groups=8, groups=1", "true, 1, durable=true, durable=false"})
  void newcomerThatDisagreesFailsAndTheOthersGoOn(
      boolean durable, int groups, String its, String theirs) {
    SimNode.Subscriber established = node(Terms.DEFAULT).subscribe("t");
    SimNode newcomer = node(new Terms(durable, groups));
    newcomer.mayFail = true;
    simulator.runUntil(() -> !newcomer.faults.isEmpty(), Duration.ofMillis(100));
    assertThat(newcomer.faults.get(0))
        .contains(established.node.origin.name() + " has " + theirs, its);
    assertThat(established.node.warnings.get(0)).contains(newcomer.origin.name() + " has " + its);
  }
}
