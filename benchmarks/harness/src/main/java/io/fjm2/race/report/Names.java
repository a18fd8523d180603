package io.fjm2.race.report;

import java.util.Map;

/** What the page calls the contenders. */
final class Names {
  static final String EPOLL = "fjm2-epoll";
  static final String NIO = "fjm2-nio";

  private static final Map<String, String> NAMES =
      Map.of(
          EPOLL,
          "FJM2 epoll",
          NIO,
          "FJM2 NIO",
          "aeron",
          "Aeron",
          "jgroups",
          "JGroups",
          "artemis",
          "Artemis",
          "activemq",
          "ActiveMQ",
          "openmq",
          "OpenMQ",
          "joram",
          "JORAM",
          "fjm2-sim",
          "FJM2, simulated",
          "raw",
          "raw datagrams");

  private Names() {}

  static String of(String contender) {
    String[] parts = contender.split(":", -1);
    parts[0] = NAMES.getOrDefault(parts[0], parts[0]);
    return String.join(" ", parts);
  }
}
