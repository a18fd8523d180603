package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import java.util.List;
import java.util.Map;

/** Which settings go together. */
final class Rules {
  /** A body has six bits for its publisher. */
  private static final int MAX_STREAMS = 64;

  /** What cannot be combined. */
  private static final Map<Setting, List<Setting>> CLASHES =
      Map.of(
          Setting.API,
          List.of(
              Setting.SHAPE,
              Setting.DELIVERY,
              Setting.TRANSACTION,
              Setting.STORE,
              Setting.ACKNOWLEDGE,
              Setting.SESSIONS,
              Setting.TOPICS,
              Setting.SELECTORS,
              Setting.IDLE_TOPICS),
          Setting.TOPICS,
          List.of(Setting.CONSUMER, Setting.DELIVERY, Setting.STORE),
          Setting.SESSIONS,
          List.of(Setting.STORE),
          Setting.WAN,
          List.of(Setting.LINK, Setting.REACH),
          Setting.LINK,
          List.of(Setting.RATE));

  private Rules() {}

  /** Refuses the settings that would make the figures meaningless. */
  static void check(Case race) {
    Workload workload = Workload.of(race);
    List<Setting> unfit =
        switch (workload) {
          case THROUGHPUT, SLOW_CONSUMER, IDLE, DATAGRAMS, SIMULATED -> List.of();
          case LATENCY, START ->
              List.of(Setting.PUBLISHERS, Setting.SUBSCRIBERS, Setting.TRANSACTION);
          case TCP -> List.of(Setting.SUBSCRIBERS);
          case TCP_ALONE, LOCAL, PIPE, RECOVERY, STUER ->
              List.of(Setting.PUBLISHERS, Setting.SUBSCRIBERS);
          case PRIORITY, PACED -> List.of(Setting.SHAPE);
        };
    if (race.has(Setting.WAN)
        && (race.has(Setting.SUBSCRIBERS)
            || workload.roles(race).size() > Wan.MAX_CLIENTS
            || (race.has(Setting.LOSS) && Wan.roundTripMs(race) == 0))) {
      throw new IllegalArgumentException(
          "A WAN takes one subscriber and two other clients, and loss only with a round trip.");
    }
    if (race.text(Setting.STORE).equals("queue") && race.has(Setting.SUBSCRIBERS)) {
      throw new IllegalArgumentException(
          "A queue takes one subscriber, which must get every message.");
    }
    if (race.has(Setting.STORE) && race.has(Setting.WAN)) {
      throw new IllegalArgumentException("A race across a WAN takes no --store.");
    }
    if (!workload.isSimulated()
        && Math.max(race.streams(), race.number(Setting.SUBSCRIBERS)) > MAX_STREAMS) {
      throw new IllegalArgumentException(
          "Subscribers, and publishers times sessions, may each be " + MAX_STREAMS + " at most.");
    }
    String name = "The " + race.text(Setting.WORKLOAD) + " workload";
    refuse(race, name, unfit);
    if (workload != Workload.THROUGHPUT) {
      refuse(race, name, List.of(Setting.SESSIONS, Setting.TOPICS, Setting.API));
    }
    CLASHES.forEach((setting, others) -> {
      if (race.has(setting)) {
        refuse(race, "--" + setting.key(), others);
      }
    });
  }

  private static void refuse(Case race, String subject, List<Setting> unfit) {
    for (Setting setting : unfit) {
      if (race.has(setting)) {
        throw new IllegalArgumentException(subject + " takes no --" + setting.key() + ".");
      }
    }
  }
}
