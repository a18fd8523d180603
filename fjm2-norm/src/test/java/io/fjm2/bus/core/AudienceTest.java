package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AudienceTest {
  @Test
  void aWaiterThatIsWokenFindsItsConfirmationsDone() {
    CompletableFuture<Void> first = new CompletableFuture<>();
    CompletableFuture<Void> second = new CompletableFuture<>();
    AtomicReference<CompletableFuture<Void>> all = new AtomicReference<>();
    List<Boolean> doneWhenWoken = new ArrayList<>();
    all.set(Audience.allOf(Stream.of(first, second), () -> doneWhenWoken.add(all.get().isDone())));

    first.complete(null);
    second.complete(null);

    assertThat(doneWhenWoken).containsExactly(true);
  }
}
