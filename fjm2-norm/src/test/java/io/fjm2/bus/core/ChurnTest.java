package io.fjm2.bus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Style;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What must not pile up, or wait for ever, as subscriptions and nodes come and go. */
class ChurnTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final Simulator simulator = new Simulator(1);
  private final SimNode publisher = new SimNode(simulator);
  private final SimNode node = new SimNode(simulator);

  @Test
  void cursorsOfEndedSubscriptionsAreDropped() {
    SimNode.Subscriber lasting = node.subscribe("lasting");
    publisher.send("lasting", 10);
    for (int i = 0; i < 100; i++) {
      SimNode.Subscriber brief = node.subscribe("reply." + i);
      publisher.send(brief.pattern, 10);
      simulator.runUntil(() -> brief.count == 1, SECOND);
      brief.close();
    }
    simulator.runFor(Duration.ofSeconds(6));

    assertThat(lasting.count).isOne();
    assertThat(node.core.subscribing.cursors.count()).isOne();
  }

  @Test
  void endingsAreNotKeptWithoutBoundForAPublisherThatCannotHear() {
    SimNode.Subscriber lasting = node.subscribe("lasting");
    publisher.send("lasting", 10);
    simulator.runFor(SECOND);
    simulator.dropper = (from, to, packet) -> to == publisher;
    for (int i = 0; i < 10_000; i++) {
      node.startSubscribing("reply." + i, 1 << 20, false).close();
    }
    simulator.runFor(Duration.ofSeconds(3));

    assertThat(node.core.subscribing.log.since(0, 0, 0, Integer.MAX_VALUE).changes()).hasSize(1);

    simulator.dropper = (from, to, packet) -> false;
    simulator.runFor(SECOND);
    publisher.send("lasting", 10);
    simulator.runUntil(() -> lasting.count == 2, SECOND);
  }

  @Test
  void confirmationThatIsAskedForAfterLeavingFails() {
    node.subscribe("t");
    publisher.send("t", 10);
    publisher.core.leave(new Exception("left"));

    assertThat(publisher.trySend("t", 10, new Style(4, true, 0, 0, 0))).isCompletedExceptionally();
  }
}
