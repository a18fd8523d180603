package io.fjm2.race.runner;

import io.fjm2.race.Case;
import io.fjm2.race.Kind;
import io.fjm2.race.Pairs;
import io.fjm2.race.Setting;
import io.fjm2.race.Wan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A contender with its tuning, written {@code NAME[:OPTION=VALUE]...}.
 *
 * @param label how it was written
 * @param module its folder under {@code contenders}
 */
record Entrant(String label, String module, Kind kind, Map<String, String> options) {
  static final String ALL = "fjm2-epoll,fjm2-nio,aeron,jgroups,artemis,activemq";

  /** The best that was found for each peer; with their defaults both all but stop under loss. */
  private static final Map<String, String> TUNING_UNDER_LOSS =
      Map.of(
          "aeron",
          "nak.multicast.max.backoff=100us nak.multicast.group.size=1 retransmit.unicast.linger=30us",
          "jgroups",
          "UDP.bundler.max_size=1400 FRAG2.frag_size=1200 NAKACK4.xmit_interval=2");

  static Entrant parse(String text) {
    String[] halves = text.strip().split(":", 2);
    String name = halves[0].toLowerCase(Locale.ROOT);
    Map<String, String> options = Pairs.parse(halves.length > 1 ? halves[1] : "", ":");
    Kind kind = Kind.of(name);
    if (name.equals("fjm2-sim")) {
      return new Entrant(text, "sim", kind, options);
    }
    if (kind == Kind.FJM2) {
      options.put("transport", name.substring("fjm2-".length()));
    }
    return new Entrant(text, kind == Kind.FJM2 ? "fjm2" : name, kind, options);
  }

  Entrant withFjm2Options(Map<String, String> extra) {
    if (kind != Kind.FJM2) {
      return this;
    }
    Map<String, String> merged = new LinkedHashMap<>(extra);
    merged.putAll(options);
    return new Entrant(label, module, kind, merged);
  }

  Map<String, String> optionsFor(Case race) {
    String tuning = race.has(Setting.LOSS) ? TUNING_UNDER_LOSS.getOrDefault(module, "") : "";
    Map<String, String> merged = Pairs.parse(tuning, " ");
    merged.putAll(options);
    return merged;
  }

  /** Returns the flags that it needs beyond those that all are given. */
  List<String> jvmFlags() {
    return switch (module) {
      case "aeron" -> List.of("--add-opens", "java.base/jdk.internal.misc=ALL-UNNAMED");
      case "jgroups" -> List.of("-Djava.net.preferIPv4Stack=true");
      default -> List.of();
    };
  }

  boolean canRun(Case race) {
    if (Workload.of(race).isSimulated() != module.equals("sim")
        || (kind != Kind.FJM2 && isOnlyForFjm2(race))
        || (race.has(Setting.STORE) && List.of("openmq", "joram").contains(module))) {
      return false;
    }
    return switch (kind) {
      case FJM2 -> true;
      case PEER -> !needsJms(race) && !race.has(Setting.WAN);
      case LIMIT -> race.without(Setting.SIZE).without(Setting.WIRE).equals(Case.STANDARD);
      // Only UDP is dropped and delayed, so they would not feel it.
      case BROKER ->
          !race.has(Setting.LOSS)
              && (!race.has(Setting.WAN)
                  || (module.equals("activemq") && Wan.roundTripMs(race) == 0));
    };
  }

  /** Returns the folder under {@code benchmarks} whose class path it runs on. */
  String folder(Case race) {
    return kind == Kind.LIMIT
        ? "harness"
        : "contenders/" + (race.text(Setting.API).equals("javax") ? "javax" : module);
  }

  private static boolean isOnlyForFjm2(Case race) {
    return Workload.of(race).isExperiment()
        || race.has(Setting.REACH)
        || !List.of("classic", "context").contains(race.text(Setting.API));
  }

  private static boolean needsJms(Case race) {
    return Workload.of(race).needsJms()
        || Stream.of(
                Setting.DELIVERY,
                Setting.TRANSACTION,
                Setting.STORE,
                Setting.SHAPE,
                Setting.API,
                Setting.CONSUMER,
                Setting.ACKNOWLEDGE,
                Setting.SESSIONS,
                Setting.TOPICS,
                Setting.SELECTORS,
                Setting.IDLE_TOPICS)
            .anyMatch(race::has);
  }
}
