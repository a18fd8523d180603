package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Terms;
import io.fjm2.sim.Link;
import io.fjm2.sim.SimCoreHost;
import io.fjm2.sim.SimNode;
import io.fjm2.sim.SimWan;
import io.fjm2.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random nodes, traffic and faults, with a record of what every subscriber was promised. */
final class Chaos {
  private record Sent(SimNode publisher, long id, String topic, int lane, long atNs, long commit) {}

  private static final List<String> TOPICS = List.of("a.x", "a.y", "b.x", "b.y.z");
  private static final List<String> PATTERNS =
      List.of("a.x", "a.y", "b.x", "a.*", "*.x", "b.>", ">");
  private static final int STEPS = 250;

  final List<SimNode> nodes = new ArrayList<>();

  /** Nodes that have been out of reach for so long that their messages may be lost. */
  private final Set<SimNode> excused = new HashSet<>();

  private final Set<SimNode> closing = new HashSet<>();
  private final List<Sent> sent = new ArrayList<>();
  private final Simulator simulator;
  private final SplittableRandom random;
  private final double loss;
  private final int sites;
  private final Terms terms;
  private final @Nullable SimWan wan;

  /** Whether a gateway or a link has been out, which excuses any loss between sites. */
  private boolean wanTroubled;

  private final Map<SimNode, Integer> siteOf = new HashMap<>();

  Chaos(Simulator simulator, int sites, int groups) {
    this.simulator = simulator;
    this.sites = sites;
    terms = new Terms(false, groups);
    random = simulator.random;
    loss = random.nextInt(4) == 0 ? 0.3 : 0.3 * random.nextDouble() * random.nextDouble();
    wan = sites == 1 ? null : new SimWan(simulator, sites, terms, this::shapeWanLink).awaitLinks();
  }

  void run() {
    for (int i = random.nextInt(2, 8); i > 0; i--) {
      join();
    }
    for (int step = 0; step < STEPS; step++) {
      simulator.runFor(
          Duration.ofNanos(
              random.nextInt(10) == 0 ? random.nextLong(150_000_000) : random.nextLong(2_000_000)));
      SimNode node = pick(nodes);
      if (node.isRunning() && !closing.contains(node)) {
        act(node);
      }
    }
    simulator.runFor(Duration.ofSeconds(30));
  }

  /** Checks every open subscription; returns how many promised messages it compared. */
  long check() {
    long compared = 0;
    for (SimNode node : nodes) {
      for (SimNode.Subscriber subscriber : node.subscribers) {
        checkOrder(subscriber);
        if (!subscriber.closed && !node.isDead()) {
          compared += checkComplete(subscriber);
        }
      }
    }
    return compared;
  }

  private void shapeWanLink(Link link) {
    link.loss = loss / 3;
    link.duplication = 0.01;
    link.delayNs = random.nextLong(1_000_000, 40_000_000);
    link.jitterNs = random.nextLong(500_000);
    link.bitsPerSecond = 20_000_000;
  }

  private void troubleWan() {
    int site = random.nextInt(sites);
    long timeMs = pick(List.of(400, 3000, 14_000));
    wanTroubled = true;
    if (random.nextBoolean()) {
      wan.cut(site, Duration.ofMillis(timeMs));
    } else if (wan.port(site, site).isRunning()) {
      wan.kill(site);
      simulator.after(MILLISECONDS.toNanos(timeMs), () -> wan.start(site));
    }
  }

  private void join() {
    SimNode node = new SimNode(simulator, 0, random.nextInt(4) == 0 ? 2 : 0, terms);
    node.partition = random.nextInt(sites);
    siteOf.put(node, node.partition);
    node.link.loss = loss;
    node.link.duplication = random.nextDouble() / 20;
    node.link.delayNs = random.nextLong(20_000, 1_000_000);
    node.link.jitterNs = random.nextLong(500_000);
    node.link.bitsPerSecond = pick(List.of(50_000_000L, 1_000_000_000L));
    nodes.add(node);
    subscribe(node);
  }

  private void act(SimNode node) {
    int choice = random.nextInt(200);
    if (choice < 165) {
      publish(node);
    } else if (choice < 172) {
      commit(node);
    } else if (choice < 182) {
      subscribe(node);
    } else if (choice < 186) {
      pick(node.subscribers).close();
    } else if (choice < 190) {
      stall(node);
    } else if (choice < 192) {
      join();
    } else if (choice < 196) {
      interrupt(node, choice < 194);
    } else if (choice < 198) {
      closing.add(node);
      node.close();
      join();
    } else if (choice < 199) {
      excused.add(node);
      node.kill();
      join();
    } else if (wan != null) {
      troubleWan();
    }
  }

  private void publish(SimNode node) {
    String topic = pick(TOPICS);
    Style style = new Style(pick(List.of(0, 4, 4, 9)), random.nextInt(5) == 0, 0, 0, 0);
    for (int i = random.nextInt(1, 8); i > 0; i--) {
      int size =
          random.nextInt(100) == 0
              ? random.nextInt(100_000)
              : random.nextInt(random.nextBoolean() ? 30 : 2500);
      long id = node.nextId();
      if (node.trySend(topic, size, style) != null) {
        sent.add(new Sent(node, id, topic, Lane.of(style.priority()), simulator.nowNs(), -1));
      }
    }
  }

  private void commit(SimNode node) {
    List<String> topics = Stream.generate(() -> pick(TOPICS)).limit(random.nextInt(2, 6)).toList();
    long first = node.nextId();
    if (node.tryCommit(topics, random.nextInt(2000)) != null) {
      for (int i = 0; i < topics.size(); i++) {
        sent.add(
            new Sent(
                node,
                first + i,
                topics.get(i),
                Lane.of(Style.PLAIN.priority()),
                simulator.nowNs(),
                first));
      }
    }
  }

  private void subscribe(SimNode node) {
    node.startSubscribing(pick(PATTERNS), pick(List.of(20_000, 8 << 20)), false);
    node.wake();
  }

  private void stall(SimNode node) {
    SimNode.Subscriber subscriber = pick(node.subscribers);
    subscriber.stalled = true;
    simulator.after(
        random.nextLong(1_000_000_000),
        () -> {
          subscriber.stalled = false;
          node.wake();
        });
  }

  /** Pauses a node or cuts it off: briefly, or for longer than the others wait. */
  private void interrupt(SimNode node, boolean pause) {
    Duration time = Duration.ofMillis(pick(List.of(50, 400, 3000, 14_000)));
    excused.add(node);
    if (pause) {
      node.pause(time);
    } else if (node.partition >= 0) {
      node.partition = -node.address.getPort();
      simulator.after(time.toNanos(), () -> node.partition = siteOf.get(node));
    }
  }

  private void checkOrder(SimNode.Subscriber subscriber) {
    Map<List<Object>, Long> last = new HashMap<>();
    for (Envelope message : subscriber.messages) {
      assertThat(matches(subscriber.pattern, message.topic())).as("%s is wanted", message).isTrue();
      // With several groups there is order only within a topic, and commits are a session's own.
      Object stream =
          terms.groups() == 1
              ? ""
              : isCommitted(message) ? List.of(message.topic(), message.id()) : message.topic();
      Long before =
          last.put(
              List.of(message.origin().id(), message.style().priority(), stream), message.id());
      assertThat(before == null || before < message.id())
          .as("%s follows %s", message, before)
          .isTrue();
    }
  }

  private boolean isCommitted(Envelope message) {
    return sent.stream()
        .anyMatch(one ->
            one.id() == message.id()
                && one.publisher().origin.id() == message.origin().id()
                && one.commit() >= 0);
  }

  private long checkComplete(SimNode.Subscriber subscriber) {
    assertThat(subscriber.inForceAtNs).as("the subscription came into force").isNotNegative();
    Set<List<Object>> received =
        subscriber.messages.stream()
            .map(message -> List.<Object>of(message.origin().id(), message.id()))
            .collect(Collectors.toSet());
    List<Sent> promised =
        sent.stream()
            .filter(message ->
                message.atNs() > subscriber.inForceAtNs
                    && matches(subscriber.pattern, message.topic()))
            .toList();
    Map<List<Object>, Boolean> commits = new HashMap<>();
    for (Sent message : promised) {
      SimNode publisher = message.publisher();
      boolean arrived = received.contains(List.of(publisher.origin.id(), message.id()));
      if (message.commit() >= 0) {
        assertThat(commits.computeIfAbsent(List.of(publisher, message.commit()), unused -> arrived))
            .as("all or none of %s", message)
            .isEqualTo(arrived);
      }
      if (!arrived) {
        checkLoss(subscriber, message);
      }
    }
    return promised.size();
  }

  private void checkLoss(SimNode.Subscriber subscriber, Sent message) {
    SimNode publisher = message.publisher();
    String what =
        message
            + " of "
            + publisher.origin.name()
            + " for "
            + subscriber.pattern
            + " at "
            + subscriber.node.origin.name();
    boolean far = !siteOf.get(publisher).equals(siteOf.get(subscriber.node));
    if (!(far && wanTroubled)) {
      assertThat(excused)
          .as("lost with no cause: %s", what)
          .containsAnyOf(publisher, subscriber.node);
    }
    // Until a far publisher is heard again, the gateway that was lost stands for it.
    List<String> names =
        Stream.concat(Stream.of(publisher), far ? wan.ports.stream() : Stream.<SimCoreHost>empty())
            .map(host -> host.origin.name())
            .toList();
    boolean reported =
        subscriber.losses.stream()
            .anyMatch(event ->
                names.contains(event.publisher()) && matches(event.topic(), message.topic()));
    // A publisher that has ended cannot be missed by a node that never got to know it as one.
    boolean neverKnown =
        publisher.isDead()
            && (far
                ? subscriber.messages.stream()
                    .noneMatch(got -> got.origin().id() == publisher.origin.id())
                : !subscriber.node.knownPublishers.contains(publisher.origin.id()));
    assertThat(reported || neverKnown).as("lost silently: %s", what).isTrue();
  }

  private static boolean matches(String pattern, String topic) {
    return topic.matches(pattern.replace(".", "\\.").replace("*", "[^.]+").replace(">", ".*"));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
