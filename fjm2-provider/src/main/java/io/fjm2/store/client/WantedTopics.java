package io.fjm2.store.client;

import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.store.wire.Markers;
import io.fjm2.store.wire.Protocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Knows from the store's {@link Markers} which topics it may want, so that NON_PERSISTENT messages
 * of all others never go near it. For one thread at a time.
 */
public final class WantedTopics {
  private static final int FEW_TOPICS = 4096;
  private static final int MAX_WANTED = 65_536;
  private static final long FADE_NS = Duration.ofSeconds(10).toNanos();

  private static final class Answer {
    final String topic;
    long routesVersion;
    boolean wanted;
    boolean fading;
    long fadedAtNs;

    Answer(String topic) {
      this.topic = topic;
    }
  }

  private final Bus bus;
  private final Map<String, Answer> answers = new HashMap<>();
  private Answer last = new Answer("");
  private int pruneAt = FEW_TOPICS;

  public WantedTopics(Bus bus) {
    this.bus = bus;
  }

  public boolean includes(String topic) throws BusException {
    if (!last.topic.equals(topic)) {
      if (answers.size() >= pruneAt) {
        prune();
      }
      last = answers.computeIfAbsent(topic, Answer::new);
    }
    long version = bus.routesVersion();
    if (last.routesVersion != version || (last.fading && System.nanoTime() - last.fadedAtNs > 0)) {
      last.routesVersion = version;
      boolean marked = false;
      for (String marker : Markers.ofTopic(topic)) {
        marked |= isSubscribed(marker);
      }
      // A store that has gone will want the same when it is back, and its markers may come late.
      boolean unwanted = last.wanted && !marked && isSubscribed(Protocol.HELLO_TOPIC);
      if (unwanted && !last.fading) {
        last.fadedAtNs = System.nanoTime() + FADE_NS;
      }
      last.wanted =
          marked || (last.wanted && !(unwanted && System.nanoTime() - last.fadedAtNs > 0));
      last.fading = unwanted && last.wanted;
    }
    return last.wanted;
  }

  /** What the store has wanted cannot be asked again while it is away, so that goes last. */
  private void prune() {
    answers.values().removeIf(answer -> !answer.wanted);
    if (answers.size() > MAX_WANTED) {
      answers.clear();
    }
    pruneAt = FEW_TOPICS + 2 * answers.size();
  }

  private boolean isSubscribed(String topic) throws BusException {
    return bus.awaitSubscriber(topic, Duration.ZERO);
  }
}
