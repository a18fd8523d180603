package io.fjm2.system.soak;

import java.util.List;

/**
 * One line of a log.
 *
 * @param life the run of a process that wrote it, such as {@code b1.2}
 * @param atMs by Linux's monotonic clock, which all processes share
 * @param kind what happened
 * @param words the details, as {@link Kind} gives them
 */
record Entry(String life, long atMs, Kind kind, List<String> words) {
  enum Kind {
    /** The process id. */
    STARTED,
    /** Live heap and direct memory in KiB, threads and descriptors. */
    USAGE,
    /** All of the consumers have been created. */
    SUBSCRIBED,
    /** The flow and the number, as for the next two. With neither of those, a send is in doubt. */
    TRIED,
    SENT,
    /** The exception said that nothing was sent. */
    REFUSED,
    /** The consumer, the publisher's life, the number, and whether it is marked redelivered. */
    GOT,
    /** The consumer, the publisher's life and the number. */
    ACKNOWLEDGED,
    /** The process id that a loss event names, its topic, and its count or -1. */
    LOSS,
    /** When a close began that ended with this error, and its text. */
    UNCONFIRMED,
    /** What no fault excuses. */
    ERROR,
    /** In the soak's own log: the life that it ended. */
    KILLED,
    /** In the soak's own log: when the fault began, its {@link Faults.Effect}, and its name. */
    FAULT
  }

  static long nowMs() {
    return System.nanoTime() / 1_000_000;
  }

  static Entry parse(String life, String line) {
    List<String> all = List.of(line.split(" "));
    return new Entry(
        life,
        Long.parseLong(all.get(0)),
        Kind.valueOf(all.get(1)),
        all.stream().skip(2).map(String::intern).toList());
  }

  String word(int index) {
    return words.get(index);
  }

  long number(int index) {
    return Long.parseLong(words.get(index));
  }
}
