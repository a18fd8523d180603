package io.fjm2.system.soak;

import static java.util.stream.Collectors.groupingBy;

import io.fjm2.system.soak.Entry.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The logs of a soak, sorted for the checks. */
final class History {
  /** What became of a send: {@code TRIED} if that is in doubt. */
  record Send(String life, int number, long triedAtMs, Kind outcome) {}

  private final Map<Kind, List<Entry>> byKind;
  private final Map<List<Object>, SortedMap<Integer, Send>> sends = new HashMap<>();
  private final Map<List<String>, List<Entry>> deliveries;

  History(List<Entry> entries) {
    byKind = entries.stream().collect(groupingBy(Entry::kind));
    deliveries =
        all(Kind.GOT).collect(groupingBy(got -> List.of(got.life(), got.word(0), got.word(1))));
    for (Kind kind : List.of(Kind.TRIED, Kind.SENT, Kind.REFUSED)) {
      all(kind)
          .forEach(entry ->
              sends(entry.life(), Flow.valueOf(entry.word(0)))
                  .merge(
                      (int) entry.number(1),
                      new Send(entry.life(), (int) entry.number(1), entry.atMs(), kind),
                      (tried, ended) ->
                          new Send(tried.life(), tried.number(), tried.triedAtMs(), kind)));
    }
  }

  Stream<Entry> all(Kind kind) {
    return byKind.getOrDefault(kind, List.of()).stream();
  }

  /** Returns the lives of the participants. */
  List<String> lives() {
    return all(Kind.SUBSCRIBED).map(Entry::life).toList();
  }

  SortedMap<Integer, Send> sends(String life, Flow flow) {
    return sends.computeIfAbsent(List.of(life, flow), unused -> new TreeMap<>());
  }

  /** Returns what one consumer got from one publisher, in order. */
  List<Entry> deliveries(String life, String consumer, String publisher) {
    return deliveries.getOrDefault(List.of(life, consumer, publisher), List.of());
  }

  long startedAtMs(String life) {
    return firstAtMs(life, Kind.STARTED);
  }

  long subscribedAtMs(String life) {
    return firstAtMs(life, Kind.SUBSCRIBED);
  }

  long killedAtMs(String life) {
    return all(Kind.KILLED)
        .filter(entry -> entry.word(0).equals(life))
        .mapToLong(Entry::atMs)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  /** Returns the life that a loss event names. Process ids come round again in a long soak. */
  String namedBy(Entry loss) {
    return all(Kind.STARTED)
        .filter(start -> Objects.equals(start.word(0), loss.word(0)) && start.atMs() <= loss.atMs())
        .max((one, other) -> Long.compare(one.atMs(), other.atMs()))
        .map(Entry::life)
        .orElse("");
  }

  Stream<Entry> faults(Faults.Effect effect) {
    return all(Kind.FAULT).filter(fault -> fault.word(1).equals(effect.name()));
  }

  /** Says whether one SIGSTOP of a life, with the recovery from it, spans both times. */
  boolean isPausedThroughout(String life, long fromMs, long toMs) {
    List<String> name = List.of("SIGSTOP", Participant.hostOf(life));
    return faults(Faults.Effect.LOSS)
        .filter(fault -> fault.words().subList(2, 4).equals(name))
        .anyMatch(fault -> fault.number(0) < fromMs && toMs <= fault.atMs());
  }

  Entry firstDeliveryAfter(String life, String consumer, long timeMs) {
    return all(Kind.GOT)
        .filter(got -> got.life().equals(life) && got.word(0).equals(consumer))
        .filter(got -> got.atMs() > timeMs)
        .findFirst()
        .orElseThrow();
  }

  private long firstAtMs(String life, Kind kind) {
    return all(kind).filter(entry -> entry.life().equals(life)).findFirst().orElseThrow().atMs();
  }
}
