package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Command;
import io.fjm2.race.Figure;
import io.fjm2.race.Hosts;
import io.fjm2.race.Kind;
import io.fjm2.race.Pairs;
import io.fjm2.race.Role;
import io.fjm2.race.Sample;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import io.fjm2.race.report.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of a heat, in new JVMs on a new network. Every wait in it has a limit. */
final class Trial {
  private static final Duration START_LIMIT = Duration.ofSeconds(90);
  private static final Duration EXPERIMENT_LIMIT = Duration.ofMinutes(10);
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(15);
  private static final Duration STALL_LIMIT = Duration.ofSeconds(5);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);

  /** Warm means that all JIT compilers together worked less than this in the last two seconds. */
  private static final long WARM_COMPILING_MS = 100;

  private static final Pattern CONGESTION_CONTROL = Pattern.compile("(\\w+) wscale:");

  private final Launcher launcher;
  private final int number;
  private final Heat heat;
  private final Case race;
  private final Workload workload;
  private final List<Role> roles;
  private final List<Remote> workers = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Map<Figure, Double> figures = Map.of();

  Trial(Launcher launcher, int number, Heat heat) {
    this.launcher = launcher;
    this.number = number;
    this.heat = heat;
    race = heat.race();
    workload = heat.entrant().kind() == Kind.LIMIT ? Workload.DATAGRAMS : Workload.of(race);
    roles = workload.roles(race);
    Map<String, String> options = heat.entrant().optionsFor(race);
    if (!options.equals(heat.entrant().options())) {
      notes.add(Pairs.format(options, " "));
    }
  }

  Outcome run() throws IOException, InterruptedException {
    try (Network network = launcher.network(Hosts.BROKER + roles.size(), race.has(Setting.WAN))) {
      launch(network);
      if (!workload.isSimulated()) {
        impair(network);
      }
      warmUp();
      measure(network);
      drain();
      return new Outcome(race, heat.entrant().label(), figures, notes, Optional.empty());
    } catch (TrialFailure e) {
      return new Outcome(
          race, heat.entrant().label(), figures, notes, Optional.ofNullable(e.getMessage()));
    } finally {
      workers.forEach(Remote::dismiss);
      for (Remote worker : workers) {
        worker.awaitExit();
      }
      launcher.deleteData();
    }
  }

  private void launch(Network network) throws IOException, InterruptedException, TrialFailure {
    if (race.has(Setting.WAN)) {
      if (Wan.roundTripMs(race) > 0) {
        launch(network, Wan.MIDDLE, Role.DELAY_LINE, 0);
      }
      launch(network, Wan.NEAR_GATEWAY, Role.BROKER, 0);
      launch(network, Wan.FAR_GATEWAY, Role.BROKER, 1);
    } else if (heat.entrant().kind() == Kind.BROKER || race.has(Setting.STORE)) {
      launch(network, Hosts.BROKER, Role.BROKER, 0);
    }
    for (int i = 0; i < roles.size(); i++) {
      Role role = roles.get(i);
      int earlier = Collections.frequency(roles.subList(0, i), role);
      launch(network, Hosts.FIRST_SUBSCRIBER + i, role, earlier);
    }
  }

  private void launch(Network network, int host, Role role, int numberInRole)
      throws IOException, InterruptedException, TrialFailure {
    Remote worker = launcher.worker(network, host, number, heat, role, numberInRole);
    workers.add(worker);
    worker.await(workload.isExperiment() ? EXPERIMENT_LIMIT : START_LIMIT);
  }

  /** Comes after the launch, so that every system forms its group on a clean network. */
  private void impair(Network network) throws IOException, InterruptedException {
    if (race.has(Setting.WIRE)) {
      for (int host = Hosts.BROKER; host <= Hosts.BROKER + roles.size(); host++) {
        network.impair("wire", host);
      }
    }
    if (race.has(Setting.LINK)) {
      for (int host = Hosts.BROKER; host <= Hosts.BROKER + roles.size(); host++) {
        network.limit(host, race.text(Setting.LINK));
      }
    }
    if (race.has(Setting.WAN)) {
      WanPath.impair(network, race);
    } else {
      for (Setting setting : List.of(Setting.LOSS, Setting.RATE)) {
        for (int i = 0; race.has(setting) && i < race.number(Setting.SUBSCRIBERS); i++) {
          network.impair(setting.key(), Hosts.FIRST_SUBSCRIBER + i, race.text(setting));
        }
      }
    }
    if (roles.contains(Role.TCP_SOURCE)) {
      if (race.has(Setting.WAN)) {
        WanPath.route(network, race);
      }
      try {
        network.run(
            tcpSource(),
            "sh",
            "-ec",
            "ip route replace $(ip route show " + Hosts.SUBNET + ") congctl cubic");
      } catch (IOException e) {
        notes.add("cubic is not available");
      }
    }
  }

  private int tcpSource() {
    return Hosts.FIRST_SUBSCRIBER + roles.indexOf(Role.TCP_SOURCE);
  }

  private void warmUp() throws InterruptedException, TrialFailure {
    List<Long> compilingMs = new ArrayList<>(List.of(ask(Command.START).sum(Sample.COMPILING_MS)));
    for (int seconds = 1; seconds <= heat.maxWarmup().toSeconds(); seconds++) {
      Thread.sleep(1_000);
      compilingMs.add(ask(Command.SAMPLE).sum(Sample.COMPILING_MS));
      long lately = compilingMs.get(seconds) - compilingMs.get(Math.max(0, seconds - 2));
      if (seconds >= heat.minWarmup().toSeconds() && lately < WARM_COMPILING_MS) {
        return;
      }
    }
  }

  private void measure(Network network) throws IOException, InterruptedException, TrialFailure {
    Command command = workload == Workload.SLOW_CONSUMER ? Command.WEIGH : Command.SAMPLE;
    Snapshot start = ask(command);
    Thread.sleep(heat.measure().toMillis());
    Snapshot end = ask(workload == Workload.IDLE ? Command.WEIGH : command);
    figures = workload.figures(race, start, end);
    if (roles.contains(Role.TCP_SOURCE)) {
      String sockets = network.run(tcpSource(), "ss", "--tcp", "--info");
      Matcher used = CONGESTION_CONTROL.matcher(sockets);
      notes.add("TCP used " + (used.find() ? used.group(1) : "an unknown congestion control"));
    }
    if (end.deliveries() == start.deliveries() && workload.flows()) {
      throw new TrialFailure("stalled: nothing arrived while it was measured");
    }
    if (roles.contains(Role.TCP_SINK) && end.sum(Sample.TCP_BYTES) == start.sum(Sample.TCP_BYTES)) {
      throw new TrialFailure("the TCP flow carried nothing while it was measured");
    }
    if (end.has(Sample.SLOWLY_RECEIVED) && end.sum(Sample.SLOWLY_RECEIVED) == 0) {
      throw new TrialFailure("the slow consumer got nothing");
    }
  }

  /** Stops the publishers and waits until all that they sent has arrived. */
  private void drain() throws InterruptedException, TrialFailure {
    Snapshot last = ask(Command.STOP);
    long stoppedNs = System.nanoTime();
    long progressNs = stoppedNs;
    while (!last.isComplete()) {
      Thread.sleep(100);
      Snapshot next = ask(Command.SAMPLE);
      long nowNs = System.nanoTime();
      if (next.deliveries() != last.deliveries()) {
        progressNs = nowNs;
      }
      boolean stalled = nowNs - progressNs > STALL_LIMIT.toNanos();
      if (stalled || nowNs - stoppedNs > DRAIN_LIMIT.toNanos()) {
        throw new TrialFailure(
            (stalled ? "stalled" : "too slow to finish")
                + " with "
                + next.outstanding()
                + " messages outstanding"
                + (next.has(Sample.SENDING) ? " and a publisher blocked" : ""));
      }
      last = next;
    }
  }

  private Snapshot ask(Command command) throws InterruptedException, TrialFailure {
    workers.forEach(worker -> worker.send(command));
    List<Sample> samples = new ArrayList<>();
    for (Remote worker : workers) {
      samples.add(worker.await(ANSWER_LIMIT));
    }
    return new Snapshot(samples);
  }
}
