package io.fjm2.race.report;

import static io.fjm2.race.report.Goal.Yardstick.AERON;
import static io.fjm2.race.report.Goal.Yardstick.BEST_BROKER;
import static io.fjm2.race.report.Goal.Yardstick.BEST_PEER;
import static io.fjm2.race.report.Goal.Yardstick.JGROUPS;
import static io.fjm2.race.report.Goal.Yardstick.NONE;
import static io.fjm2.race.report.Goal.Yardstick.PLAIN_CASE;
import static io.fjm2.race.report.Goal.Yardstick.RAW;

import io.fjm2.race.Case;
import io.fjm2.race.Figure;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The speed that FJM2 aims at, and where a rival is ahead of it. */
final class Targets {
  /** Each transport has a list of goals, of which it must reach one. */
  private record Target(
      String name,
      Suite suite,
      String race,
      Figure figure,
      String tuning,
      List<Goal> epoll,
      List<Goal> nio) {}

  private static final Goal NIO_LEAD = BEST_PEER.times(1.2);
  private static final Goal NEAR_LIMIT = RAW.times(0.9);
  private static final String ROUND_TRIP = "workload=latency";
  private static final String IDLE = "workload=idle";
  private static final String START = "workload=start";

  private static final List<Target> ALL =
      List.of(
          rate("100 B", Suite.HEADLINE, "", BEST_PEER.times(5), NIO_LEAD),
          rate("100 B", Suite.HEADLINE, "", BEST_BROKER.times(80)),
          rate("1,000 B", Suite.HEADLINE, "size=1000", BEST_PEER.times(7), NIO_LEAD, NEAR_LIMIT),
          rate("10 kB", Suite.LARGE, "size=10000", BEST_PEER.times(7), NIO_LEAD, NEAR_LIMIT),
          rate("1 MB", Suite.LARGE, "size=1000000", BEST_PEER.times(4), NEAR_LIMIT),
          rate("100 B, single frames", Suite.WIRE, "wire=true", BEST_PEER.times(2.5)),
          rate("1,000 B, single frames", Suite.WIRE, "size=1000 wire=true", BEST_PEER.times(3.5)),
          rate("10 kB, single frames", Suite.WIRE, "size=10000 wire=true", BEST_PEER.times(3.5)),
          rate("1 to 4", Suite.FAN, "subscribers=4", BEST_PEER.times(4), NIO_LEAD),
          rate("4 to 1", Suite.FAN, "publishers=4", BEST_PEER.times(4), NIO_LEAD),
          path("TextMessage", "shape=text"),
          path("MapMessage", "shape=map"),
          path("five properties", "shape=properties"),
          path("`receive()`", "consumer=receive"),
          path("JMSContext", "api=context"),
          path("AUTO_ACKNOWLEDGE", "acknowledge=auto"),
          path("CLIENT_ACKNOWLEDGE", "acknowledge=client"),
          path("8 sessions", "sessions=8"),
          path("1,000 busy topics", "topics=1000"),
          both(
              "round trip p50",
              Suite.LATENCY,
              ROUND_TRIP,
              Figure.ROUND_TRIP_P50,
              BEST_BROKER.times(0.5)),
          both(
              "round trip p99",
              Suite.LATENCY,
              ROUND_TRIP,
              Figure.ROUND_TRIP_P99,
              BEST_BROKER.times(0.5)),
          both(
              "round trip p50", Suite.LATENCY, ROUND_TRIP, Figure.ROUND_TRIP_P50, JGROUPS.times(1)),
          both(
              "round trip p99", Suite.LATENCY, ROUND_TRIP, Figure.ROUND_TRIP_P99, JGROUPS.times(1)),
          new Target(
              "round trip p50, `idle=spin`",
              Suite.LATENCY,
              ROUND_TRIP,
              Figure.ROUND_TRIP_P50,
              ":idle=spin",
              List.of(AERON.times(1.25)),
              List.of(AERON.times(1.25))),
          both(
              "p99 at 200,000 a second",
              Suite.PACED,
              "workload=paced pace=200000",
              Figure.ONE_WAY_P99,
              BEST_PEER.times(0.5)),
          both("idle: % of a core", Suite.IDLE, IDLE, Figure.IDLE_CPU, NONE.times(1)),
          both("idle: packets a second", Suite.IDLE, IDLE, Figure.IDLE_PACKETS, NONE.times(10)),
          both(
              "idle: MiB of buffers and heap",
              Suite.IDLE,
              IDLE,
              Figure.IDLE_MEMORY,
              NONE.times(16)),
          both(
              "ms to the first delivery",
              Suite.START,
              START,
              Figure.FIRST_DELIVERY,
              NONE.times(500)),
          both(
              "ms for a later connection",
              Suite.START,
              START,
              Figure.LATER_CONNECTION,
              NONE.times(1)));

  private Targets() {}

  private static Target rate(String name, Suite suite, String race, Goal epoll, Goal... nio) {
    return new Target(name, suite, race, Figure.RATE, "", List.of(epoll), List.of(nio));
  }

  private static Target path(String name, String race) {
    return rate(name, Suite.PATHS, race, PLAIN_CASE.times(0.4), BEST_BROKER.times(10));
  }

  private static Target both(String name, Suite suite, String race, Figure figure, Goal goal) {
    return new Target(name, suite, race, figure, "", List.of(goal), List.of(goal));
  }

  /** Leaves out the targets that have not been measured. */
  static String markdown(Results results) {
    StringBuilder rows = new StringBuilder();
    for (Target target : ALL) {
      Standings standings = results.standings(target.suite());
      String epoll = cell(standings, target, Names.EPOLL, target.epoll());
      String nio = cell(standings, target, Names.NIO, target.nio());
      if (!epoll.isEmpty() || !nio.isEmpty()) {
        rows.append(Report.line(List.of(target.name(), epoll, nio)));
      }
    }
    return rows.isEmpty()
        ? ""
        : "## Targets\n\nEach figure has its target in brackets.\n\n| case | FJM2 epoll | FJM2 NIO |\n|---|---|---|\n"
            + rows;
  }

  private static String cell(Standings standings, Target target, String name, List<Goal> goals) {
    Case race = Case.parse(target.race());
    String contender = name + target.tuning();
    if (!goals.isEmpty() && standings.failure(race, contender).isPresent()) {
      return "**missed**: a trial failed";
    }
    List<Goal.Verdict> verdicts =
        goals.stream()
            .flatMap(goal -> goal.judge(standings, race, contender, target.figure()).stream())
            .toList();
    return verdicts.isEmpty()
        ? ""
        : (verdicts.stream().anyMatch(Goal.Verdict::held) ? "held: " : "**missed**: ")
            + verdicts.stream().map(Goal.Verdict::text).collect(Collectors.joining(" or "));
  }

  /** Lists every figure in which a peer or a broker beats FJM2 with its defaults. */
  static String losses(Results results) {
    StringBuilder rows = new StringBuilder();
    for (Suite suite : results.entries().keySet()) {
      Standings standings = results.standings(suite);
      for (Case race : standings.cases()) {
        for (Figure figure : Figure.values()) {
          List<String> ratios =
              Stream.of(Names.EPOLL, Names.NIO)
                  .map(ours -> loss(standings, race, ours, figure))
                  .toList();
          if (figure.best != Figure.Best.UNRANKED && !String.join("", ratios).isEmpty()) {
            rows.append(
                Report.line(
                    List.of(
                        suite.title,
                        standings.label(race),
                        figure.label,
                        ratios.get(0),
                        ratios.get(1))));
          }
        }
      }
    }
    return rows.isEmpty()
        ? ""
        : "## Where FJM2 loses\n\nEvery figure on this page in which a rival is ahead, as a ratio to the best one's.\n\n"
            + "| section | case | figure | FJM2 epoll | FJM2 NIO |\n|---|---|---|--:|--:|\n"
            + rows;
  }

  private static String loss(Standings standings, Case race, String ours, Figure figure) {
    return standings
        .summary(race, ours, figure)
        .map(own ->
            Report.ratio(
                own,
                standings
                    .bestRival(race, figure)
                    .filter(rival -> Standings.order(figure).compare(rival, own) > 0)))
        .orElse("");
  }
}
