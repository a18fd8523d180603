package io.fjm2.system.soak;

import io.fjm2.system.soak.Entry.Kind;
import io.fjm2.system.soak.History.Send;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Holds what one ordinary subscriber got of one publisher's flow against the promises. */
final class TopicCheck {
  /** A message may wait this long behind a fault, and a subscriber that ends is owed it no more. */
  private static final long IN_FLIGHT_MS = 10_000;

  /** How long after the next message, or the last send, a gap may be reported. */
  private static final long REPORT_MS = 45_000;

  /** The longest that another topic may fall silent while a consumer stalls. */
  private static final long UNDISTURBED_MS = 3000;

  private final History history;
  private final String subscriber;
  private final String publisher;
  private final Flow flow;
  private final long subscribedAtMs;
  private final SortedMap<Integer, Send> sends;
  private final SortedMap<Integer, Long> gotAtMs = new TreeMap<>();
  private final List<Entry> losses;
  private final List<String> breaches = new ArrayList<>();

  TopicCheck(History history, String subscriber, String publisher, Flow flow) {
    this.history = history;
    this.subscriber = subscriber;
    this.publisher = publisher;
    this.flow = flow;
    subscribedAtMs = history.subscribedAtMs(subscriber);
    sends = history.sends(publisher, flow);
    losses =
        history
            .all(Kind.LOSS)
            .filter(loss -> loss.life().equals(subscriber))
            .filter(loss -> List.of(">", flow.destination()).contains(loss.word(1)))
            .toList();
  }

  List<String> breaches() {
    checkDeliveries();
    checkGaps();
    checkCounts();
    checkCommits();
    if (flow == Flow.FAST) {
      history.faults(Faults.Effect.STALL).forEach(this::checkUndisturbed);
    }
    return breaches;
  }

  private void checkDeliveries() {
    for (Entry got : history.deliveries(subscriber, flow.name(), publisher)) {
      int number = (int) got.number(2);
      if (!gotAtMs.isEmpty() && number <= gotAtMs.lastKey()) {
        breach(1, number + " came twice or out of order");
      }
      if (!sends.containsKey(number) || sends.get(number).outcome() == Kind.REFUSED) {
        breach(4, number + " came, though its send was refused");
      }
      gotAtMs.put(number, got.atMs());
    }
  }

  private void checkGaps() {
    boolean inGap = false;
    for (Send send : sends.values()) {
      boolean got = gotAtMs.containsKey(send.number());
      boolean missing = !got && send.outcome() == Kind.SENT && send.triedAtMs() > subscribedAtMs;
      if (missing && !inGap) {
        checkGap(send);
      }
      inGap = missing || (inGap && !got);
    }
  }

  private void checkGap(Send first) {
    SortedMap<Integer, Long> later = gotAtMs.tailMap(first.number());
    long endedAtMs = history.killedAtMs(subscriber);
    boolean mayBeLost =
        history
            .faults(Faults.Effect.LOSS)
            .anyMatch(fault ->
                first.triedAtMs() > fault.number(0) - IN_FLIGHT_MS
                    && first.triedAtMs() < fault.atMs());
    if (later.isEmpty() && first.triedAtMs() > endedAtMs - (mayBeLost ? REPORT_MS : IN_FLIGHT_MS)) {
      return;
    }
    if (!mayBeLost) {
      breach(1, first.number() + " is missing, with no fault that may lose it");
    }
    long untilMs =
        REPORT_MS
            + (later.isEmpty()
                ? sends.get(sends.lastKey()).triedAtMs()
                : later.get(later.firstKey()));
    // Of a publisher that ended beyond a failed gateway, only the gateway can be named.
    if (losses.stream()
        .filter(loss -> loss.atMs() >= first.triedAtMs() && loss.atMs() <= untilMs)
        .map(history::namedBy)
        .noneMatch(
            named -> named.equals(publisher) || (later.isEmpty() && named.startsWith("g")))) {
      breach(2, first.number() + " is missing, and no loss event says so");
    }
  }

  /** A gap may come before the first delivery, from the send that was under way at the start. */
  private int firstCountable() {
    long startedAtMs = history.startedAtMs(subscriber);
    long before = sends.values().stream().filter(send -> send.triedAtMs() < startedAtMs).count();
    return Math.min(gotAtMs.firstKey(), (int) before - flow.parts);
  }

  /** Events may lack a count, but the counts that they give must be of real gaps. */
  private void checkCounts() {
    List<Long> counts =
        losses.stream()
            .filter(loss -> history.namedBy(loss).equals(publisher))
            .map(loss -> loss.number(2))
            .toList();
    if (counts.isEmpty() || gotAtMs.isEmpty()) {
      return;
    }
    long reported = counts.stream().mapToLong(count -> Math.max(0, count)).sum();
    List<Send> missing =
        sends.tailMap(firstCountable()).values().stream()
            .filter(send -> send.outcome() != Kind.REFUSED && !gotAtMs.containsKey(send.number()))
            .toList();
    long certain =
        missing.stream()
            .filter(send -> send.outcome() == Kind.SENT && send.number() < gotAtMs.lastKey())
            .filter(send -> send.number() > gotAtMs.firstKey() || send.triedAtMs() > subscribedAtMs)
            .count();
    if (reported > missing.size() || (reported < certain && !counts.contains(-1L))) {
      breach(2, reported + " were reported lost, but " + certain + " are missing");
    }
  }

  /** The last commit of a subscriber that was killed may be cut short. */
  private void checkCommits() {
    boolean killed = history.killedAtMs(subscriber) != Long.MAX_VALUE;
    for (int number : gotAtMs.keySet()) {
      int first = number - number % flow.parts;
      if (gotAtMs.subMap(first, first + flow.parts).size() < flow.parts
          && !(killed && first + flow.parts > gotAtMs.lastKey())) {
        breach(3, number + " came without the rest of its commit");
      }
    }
  }

  private void checkUndisturbed(Entry stall) {
    long lastMs = stall.number(0);
    if (Math.max(history.subscribedAtMs(subscriber), history.subscribedAtMs(publisher)) > lastMs
        || Math.min(history.killedAtMs(subscriber), history.killedAtMs(publisher)) < stall.atMs()) {
      return;
    }
    for (long atMs : gotAtMs.values()) {
      lastMs = atMs - lastMs <= UNDISTURBED_MS ? Math.max(lastMs, atMs) : lastMs;
    }
    if (stall.atMs() - lastMs > UNDISTURBED_MS) {
      breach(4, "nothing came after " + lastMs + ", while another topic's consumer stalled");
    }
  }

  private void breach(int promise, String text) {
    breaches.add(
        "promise %d: %s from %s at %s: %s".formatted(promise, flow, publisher, subscriber, text));
  }
}
