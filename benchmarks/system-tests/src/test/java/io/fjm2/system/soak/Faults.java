package io.fjm2.system.soak;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Deals faults from a shuffled deck, one at a time, over a packet loss that keeps changing. */
final class Faults {
  /** What a fault may cost. */
  enum Effect {
    /** Time, but no message. */
    DELAY,
    /** Messages to ordinary subscribers, if they are told. */
    LOSS,
    /** Sends to the stalled consumer's topic, and no time on any other. */
    STALL
  }

  private interface Action {
    void run() throws IOException, InterruptedException;
  }

  private record Fault(String name, Effect effect, long forMs, Action begin, Action end) {}

  /** Never ended, so that what they hold is watched for the whole soak. */
  private static final List<String> SURVIVORS = List.of("a1", "ga");

  private static final List<String> LAN_HOSTS =
      Stream.of(Participant.HOSTS, Fleet.GATEWAYS, List.of(Fleet.STORE))
          .flatMap(List::stream)
          .toList();

  private final Fleet fleet;
  private final Random random;
  private final List<Fault> deck = new ArrayList<>();

  Faults(Fleet fleet, long seed) {
    this.fleet = fleet;
    random = new Random(seed);
  }

  /**
   * Deals the next fault, and returns once the fleet is sound again.
   *
   * @param sparingStore whether to leave the store running, so that it too is watched for long
   */
  void deal(boolean sparingStore) throws IOException, InterruptedException {
    if (deck.isEmpty()) {
      shuffle(sparingStore);
    }
    Fault fault = deck.remove(deck.size() - 1);
    setLoss(pick(LAN_HOSTS), pick(List.of(0, 0, 1, 5, 10)));
    if (fault.effect() == Effect.STALL) {
      fleet.awaitRecovery();
    }
    long startMs = Entry.nowMs();
    fault.begin().run();
    Thread.sleep(fault.forMs());
    fault.end().run();
    // Short faults may follow each other closely, as long as they do not add up to an eviction.
    if (fault.effect() == Effect.DELAY && random.nextBoolean()) {
      Thread.sleep(random.nextLong(1500, 3000));
    } else {
      fleet.awaitRecovery();
    }
    fleet.log.write(Entry.Kind.FAULT, startMs, fault.effect(), fault.name(), fault.forMs());
  }

  private void shuffle(boolean sparingStore) {
    List<String> mortal = new ArrayList<>(List.of(Fleet.ADMIN));
    LAN_HOSTS.stream().filter(host -> !SURVIVORS.contains(host)).forEach(mortal::add);
    mortal.removeIf(host -> sparingStore && host.equals(Fleet.STORE));
    for (String host : mortal) {
      deck.add(restart("kill -9", host, false));
      deck.add(restart("restart", host, true));
    }
    for (boolean lasting : List.of(false, true)) {
      for (List<String> kind : List.of(Participant.HOSTS, Fleet.GATEWAYS, List.of(Fleet.STORE))) {
        String paused = pick(kind);
        String deaf = pick(kind);
        String unplugged = pick(kind);
        deck.add(
            outage(
                "SIGSTOP " + paused,
                lasting,
                () -> fleet.process(paused).setPaused(true),
                () -> fleet.process(paused).setPaused(false)));
        deck.add(
            outage("deafen " + deaf, lasting, () -> setLoss(deaf, 100), () -> setLoss(deaf, 0)));
        deck.add(linkDown(unplugged, "eth0", lasting));
      }
      Fleet.GATEWAYS.forEach(gateway -> deck.add(linkDown(gateway, "wan0", lasting)));
      String slow = pick(Participant.HOSTS);
      deck.add(
          new Fault(
              "stall " + slow,
              Effect.STALL,
              lasting ? 15_000 : 4000,
              () -> fleet.tell(slow, "stall"),
              () -> fleet.tell(slow, "resume")));
    }
    Collections.shuffle(deck, random);
  }

  private Fault restart(String how, String host, boolean gently) {
    // A participant's orderly end waits for its messages, and the admin carries none.
    boolean harmless = host.equals(Fleet.ADMIN) || (gently && Participant.HOSTS.contains(host));
    return new Fault(
        how + " " + host,
        harmless ? Effect.DELAY : Effect.LOSS,
        pick(List.of(0L, 2000L, 12_000L)),
        () -> fleet.end(host, gently),
        () -> fleet.restart(host));
  }

  private Fault linkDown(String host, String link, boolean lasting) {
    return outage(
        "unplug " + host + "'s " + link,
        lasting,
        () -> fleet.network.run(host, "ip link set " + link + " down"),
        () -> fleet.network.run(host, "ip link set " + link + " up"));
  }

  /** An outage is well under the 10 s of an eviction, or else about that long or longer. */
  private Fault outage(String name, boolean lasting, Action begin, Action end) {
    return lasting
        ? new Fault(name, Effect.LOSS, random.nextLong(9000, 16_000), begin, end)
        : new Fault(name, Effect.DELAY, random.nextLong(200, 3500), begin, end);
  }

  private void setLoss(String host, int percent) throws IOException, InterruptedException {
    fleet.network.run(host, "testnet loss " + host + " " + percent);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
