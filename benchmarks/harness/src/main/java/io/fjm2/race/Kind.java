package io.fjm2.race;

import java.util.Locale;

/** What a contender is, which decides the cases that it runs and the ratios that it is in. */
public enum Kind {
  FJM2,
  PEER,
  BROKER,
  /** No messaging system, but what the JDK's sockets allow. */
  LIMIT;

  /** Takes {@code NAME[:OPTION=VALUE]...}. */
  public static Kind of(String contender) {
    String name = contender.strip().split(":", 2)[0].toLowerCase(Locale.ROOT);
    return switch (name) {
      case "fjm2-epoll", "fjm2-nio", "fjm2-sim" -> FJM2;
      case "aeron", "jgroups" -> PEER;
      case "artemis", "activemq", "openmq", "joram" -> BROKER;
      case "raw" -> LIMIT;
      default ->
          throw new IllegalArgumentException(
              "Unknown contender '" + name + "': benchmarks/README.md lists them.");
    };
  }
}
