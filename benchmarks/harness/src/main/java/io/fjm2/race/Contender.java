package io.fjm2.race;

import java.util.Map;

/** A system that races. Each has a class path of its own, where it is the only such service. */
public interface Contender {
  /** Starts the broker, for a system that has one; across a WAN, one site's gateway. */
  default void startBroker(Map<String, String> options) throws Exception {
    throw new UnsupportedOperationException("This system has no broker.");
  }

  /**
   * Joins the system.
   *
   * @param options the tuning that was given with the contender's name
   */
  Client connect(Case race, Map<String, String> options) throws Exception;
}
