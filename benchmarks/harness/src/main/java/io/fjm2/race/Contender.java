package io.fjm2.race;

import java.nio.file.Path;
import java.util.Map;

/** A system that races. Each has a class path of its own, where it is the only such service. */
public interface Contender {
  /**
   * Returns the folder in which a broker or store may keep files. It is deleted after the trial.
   */
  static Path dataFolder() {
    return Path.of(System.getProperty("race.data"));
  }

  /** Returns the backlog at which a broker blocks producers. A slow link could not drain much. */
  static int brokerBacklogBytes(Case race) {
    return race.has(Setting.LINK) ? 256 << 10 : 16 << 20;
  }

  /** Starts the broker or store, for a system that has one; across a WAN, one site's gateway. */
  default void startBroker(Case race, Map<String, String> options) throws Exception {
    throw new UnsupportedOperationException("This system has no broker.");
  }

  /** Runs a workload that needs only one host, and throws if one of its checks fails. */
  default Map<Figure, Double> experiment(Case race, Map<String, String> options) throws Exception {
    throw new UnsupportedOperationException("This system has no such workload.");
  }

  /**
   * Joins the system.
   *
   * @param options the tuning that was given with the contender's name
   */
  Client connect(Case race, Map<String, String> options) throws Exception;
}
