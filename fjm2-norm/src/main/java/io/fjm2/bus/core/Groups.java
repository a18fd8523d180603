package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.bus.message.TopicNames;
import java.util.zip.CRC32C;

/** Which of a domain's multicast groups a topic goes to, and which this node must have joined. */
final class Groups {
  /** A publisher may still owe us what it wrote before it heard that we had lost interest. */
  private static final long LEAVE_AFTER_NS = SECONDS.toNanos(30);

  private final CoreHost host;
  private final int[] patterns;
  private final boolean[] joined;
  private final long[] leaveAtNs;

  Groups(CoreHost host, int count) {
    this.host = host;
    patterns = new int[count];
    joined = new boolean[count];
    leaveAtNs = new long[count];
  }

  /** Reserved names go to group 0, which every node is in. */
  static int of(String topic, int count) {
    if (count == 1 || topic.startsWith(TopicNames.RESERVED_PREFIX)) {
      return 0;
    }
    CRC32C checksum = new CRC32C();
    checksum.update(topic.getBytes(UTF_8));
    return (int) (checksum.getValue() % count);
  }

  /** Says whether a subscriber to a pattern has joined a group. */
  static boolean needs(String pattern, int group, int count) {
    return group == 0 || TopicNames.hasWildcard(pattern) || of(pattern, count) == group;
  }

  void onPattern(String pattern, boolean added) {
    for (int group = 1; group < patterns.length; group++) {
      if (needs(pattern, group, patterns.length)) {
        patterns[group] += added ? 1 : -1;
        leaveAtNs[group] = host.nanoTime() + LEAVE_AFTER_NS;
        setJoined(group, true);
      }
    }
  }

  void leaveUnused(long nowNs) {
    for (int group = 1; group < patterns.length; group++) {
      if (patterns[group] == 0 && nowNs >= leaveAtNs[group]) {
        setJoined(group, false);
      }
    }
  }

  private void setJoined(int group, boolean value) {
    if (joined[group] != value) {
      joined[group] = value;
      host.setJoined(group, value);
    }
  }
}
