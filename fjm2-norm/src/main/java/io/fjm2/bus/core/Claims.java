package io.fjm2.bus.core;

import io.fjm2.bus.message.TopicNames;
import io.fjm2.bus.wire.ControlCodec;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Names that are unique among reachable nodes. A claim is an interest in a reserved topic, so it is
 * spread, and ended by eviction, like any other.
 */
public final class Claims {
  /** Starts the names that are unique on one LAN only, and that gateways do not carry. */
  public static final String OF_ONE_SITE = "site ";

  private static final int STAMP_LENGTH = 12;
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

  static boolean isOfOneSite(String pattern) {
    return pattern.startsWith(PREFIX + OF_ONE_SITE);
  }

  /** Returns the name of the node that made a claim, which may be beyond a gateway. */
  static String claimant(Downstream.RemoteInterest claim) {
    String note = claim.added.note();
    return note.substring(Math.min(STAMP_LENGTH, note.length()));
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
    if (interest.added.note().compareTo(stamp(ours.sinceMs)) < 0) {
      release(ours);
      ours.onLost.run();
    }
  }

  /** The time, and the node's name to break a tie. Its end is kept, which has the random id. */
  private String stamp(long timeMs) {
    String name = node.settings.origin().name();
    return HexFormat.of().toHexDigits(timeMs, STAMP_LENGTH)
        + name.substring(Math.max(0, name.length() + STAMP_LENGTH - ControlCodec.MAX_NOTE_LENGTH));
  }
}
