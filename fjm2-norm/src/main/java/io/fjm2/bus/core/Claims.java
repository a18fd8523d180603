package io.fjm2.bus.core;

import io.fjm2.bus.message.TopicNames;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Names that are unique among reachable nodes. A claim is an interest in a reserved topic, so it is
 * spread, and ended by eviction, like any other.
 */
public final class Claims {
  private static final String PREFIX = TopicNames.RESERVED_PREFIX + "claim.";

  /** A claim of this node's. */
  public static final class Held {
    final String pattern;
    final long sinceMs;
    final Runnable onLost;
    long version;

    Held(String pattern, long sinceMs, Runnable onLost) {
      this.pattern = pattern;
      this.sinceMs = sinceMs;
      this.onLost = onLost;
    }

    /** Returns the version to pass to {@link BusCore#isSettled}. */
    public long version() {
      return version;
    }
  }

  private final NodeContext node;
  private final Subscribing subscribing;
  private final Map<String, Held> held = new HashMap<>();

  Claims(NodeContext node, Subscribing subscribing) {
    this.node = node;
    this.subscribing = subscribing;
  }

  static String pattern(String name) {
    TopicNames.checkPattern(PREFIX + name);
    return PREFIX + name;
  }

  boolean holds(String pattern) {
    return held.containsKey(pattern);
  }

  Held add(String pattern, Runnable onLost) {
    Held claim = new Held(pattern, node.host.wallClockMs(), onLost);
    held.put(pattern, claim);
    claim.version = subscribing.announce(true, pattern, stamp(claim.sinceMs), null);
    return claim;
  }

  /** Returns whether the claim still stood. */
  boolean release(Held claim) {
    boolean stood = held.remove(claim.pattern, claim);
    if (stood) {
      claim.version = subscribing.announce(false, claim.pattern, "", null);
    }
    return stood;
  }

  /** Yields to an earlier claimant. Both sides compare the same two stamps, so just one yields. */
  void onRemoteInterest(Downstream.RemoteInterest interest) {
    Held ours = held.get(interest.added.pattern());
    if (ours == null) {
      return;
    }
    int order = interest.added.note().compareTo(stamp(ours.sinceMs));
    if (order < 0
        || (order == 0 && interest.owner.peer.origin.id() < node.settings.origin().id())) {
      release(ours);
      ours.onLost.run();
    }
  }

  private static String stamp(long timeMs) {
    return HexFormat.of().toHexDigits(timeMs);
  }
}
