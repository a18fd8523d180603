package io.fjm2.system.soak;

import static java.util.stream.Collectors.groupingBy;

import io.fjm2.system.soak.Entry.Kind;
import io.fjm2.system.soak.History.Send;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds the logs of a soak against the five promises in docs/architecture.md. */
final class Checker {
  /** A shorter life is still warming up. */
  static final int LEAST_SAMPLES = 300 / Probed.INTERVAL_SECONDS;

  /** How long a node that has died is still awaited, and a little more. */
  private static final long AWAITED_MS = 11_000;

  private static final List<String> RESOURCES =
      List.of("KiB of heap", "KiB of direct memory", "threads", "descriptors");
  private static final List<Long> TOLERATED_GROWTH = List.of(2048L, 1024L, 4L, 4L);

  private final History history;
  private final List<String> breaches = new ArrayList<>();
  private final List<String> usage = new ArrayList<>();

  Checker(List<Entry> entries) {
    history = new History(entries);
    history.all(Kind.ERROR).forEach(error -> breaches.add(error.life() + ": " + error.words()));
    history.all(Kind.UNCONFIRMED).forEach(this::checkClose);
    for (String subscriber : history.lives()) {
      for (String publisher : history.lives()) {
        for (Flow flow : List.of(Flow.FAST, Flow.SLOW, Flow.SURE, Flow.BATCH)) {
          breaches.addAll(new TopicCheck(history, subscriber, publisher, flow).breaches());
        }
      }
    }
    checkStored(Flow.WORK.name(), Flow.WORK, "the queue", life -> true);
    for (String host : Participant.HOSTS) {
      checkStored(
          Participant.DURABLE,
          Flow.SURE,
          "the subscription of " + host,
          life -> Participant.hostOf(life).equals(host));
    }
    new TreeMap<>(history.all(Kind.USAGE).collect(groupingBy(Entry::life)))
        .forEach(this::checkUsage);
  }

  List<String> breaches() {
    return breaches;
  }

  String summary() {
    return "%d faults; %d sends returned and %d were refused; %d deliveries; %d loss events%n%s"
        .formatted(
            history.all(Kind.FAULT).count(),
            history.all(Kind.SENT).count(),
            history.all(Kind.REFUSED).count(),
            history.all(Kind.GOT).count(),
            history.all(Kind.LOSS).count(),
            String.join("\n", usage));
  }

  /** A close may go unconfirmed only during or just after a fault that can lose messages. */
  private void checkClose(Entry close) {
    if (history
        .faults(Faults.Effect.LOSS)
        .noneMatch(fault ->
            fault.number(0) < close.atMs() && fault.atMs() > close.number(0) - AWAITED_MS)) {
      breaches.add(
          "promise 3: " + close.life() + " failed to close, with no fault: " + close.words());
    }
  }

  /** No fault excuses a loss here. */
  private void checkStored(String consumer, Flow flow, String place, Predicate<String> consumes) {
    Map<List<String>, List<Entry>> byMessage =
        Stream.concat(history.all(Kind.GOT), history.all(Kind.ACKNOWLEDGED))
            .filter(entry -> entry.word(0).equals(consumer) && consumes.test(entry.life()))
            .collect(groupingBy(entry -> entry.words().subList(1, 3)));
    for (String publisher : history.lives()) {
      for (Send send : history.sends(publisher, flow).values()) {
        String breach =
            judge(send, byMessage.getOrDefault(List.of(publisher, "" + send.number()), List.of()));
        if (!breach.isEmpty()) {
          breaches.add(
              "promise 3: %d from %s in %s %s".formatted(send.number(), publisher, place, breach));
        }
      }
    }
  }

  private String judge(Send send, List<Entry> entries) {
    List<Entry> got = entries.stream().filter(entry -> entry.kind() == Kind.GOT).toList();
    long acknowledgedAtMs =
        entries.stream()
            .filter(entry -> entry.kind() == Kind.ACKNOWLEDGED)
            .mapToLong(Entry::atMs)
            .min()
            .orElse(Long.MAX_VALUE);
    if (got.isEmpty()) {
      return send.outcome() == Kind.SENT ? "never came" : "";
    }
    if (send.outcome() == Kind.REFUSED) {
      return "came, though its send was refused";
    }
    if (got.stream().filter(entry -> entry.word(3).equals("false")).count() > 1) {
      return "came again, not marked as redelivered";
    }
    return got.stream().anyMatch(entry -> cameAfter(entry, acknowledgedAtMs))
        ? "came again after it was acknowledged"
        : "";
  }

  /** A pause can catch a listener with one message in hand, which it then logs on waking. */
  private boolean cameAfter(Entry got, long timeMs) {
    return got.atMs() > timeMs
        && !(history.isPausedThroughout(got.life(), timeMs, got.atMs())
            && history.firstDeliveryAfter(got.life(), got.word(0), timeMs).equals(got));
  }

  /** Compares the last quarter of a life with its second, by medians: faults make spikes. */
  private void checkUsage(String life, List<Entry> samples) {
    if (samples.size() < LEAST_SAMPLES) {
      return;
    }
    int quarter = samples.size() / 4;
    List<String> figures = new ArrayList<>();
    for (int i = 0; i < RESOURCES.size(); i++) {
      long early = median(samples.subList(quarter, 2 * quarter), i);
      long late = median(samples.subList(3 * quarter, samples.size()), i);
      figures.add(early + " to " + late + " " + RESOURCES.get(i));
      if (late - early > TOLERATED_GROWTH.get(i)) {
        breaches.add("promise 5: " + life + " grew from " + figures.get(i));
      }
    }
    long minutes = (samples.get(samples.size() - 1).atMs() - samples.get(0).atMs()) / 60_000;
    usage.add(life + ", " + minutes + " minutes: " + String.join(", ", figures));
  }

  private static long median(List<Entry> samples, int word) {
    return samples.stream()
        .mapToLong(each -> each.number(word))
        .sorted()
        .toArray()[samples.size() / 2];
  }
}
