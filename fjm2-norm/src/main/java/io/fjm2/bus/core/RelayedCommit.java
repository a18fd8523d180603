package io.fjm2.bus.core;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A commit on its way through a gateway. A subscription that has yet to reach every hop could get
 * part of it, and so is told to take none.
 */
final class RelayedCommit {
  private static final int MAX_UNSERVED = 4096;

  /** Those that have had a part. */
  final Set<RelayPort> ports = new LinkedHashSet<>();

  private final RelayPort source;
  private final long admitted;
  private final long relayVersion;
  private final Set<String> unservedEarlier = new LinkedHashSet<>();

  /** Takes the version of the source's interests that the commit was written for. */
  RelayedCommit(RelayPort source, long admitted) {
    this.source = source;
    this.admitted = admitted;
    relayVersion = source.relay.version;
  }

  void onUnserved(String pattern) {
    if (unservedEarlier.size() < MAX_UNSERVED) {
      unservedEarlier.add(pattern);
    }
  }

  /**
   * Returns the patterns of a port's nodes that this hop or an earlier one did not know in time.
   */
  List<String> unservedAt(RelayPort port) {
    Stream<String> here =
        source.relay.version == relayVersion
            ? Stream.empty()
            : port.interests.newSince(relayVersion);
    return Stream.of(unservedEarlier.stream(), source.interests.laterThan(admitted), here)
        .flatMap(Function.identity())
        .distinct()
        .limit(MAX_UNSERVED)
        .toList();
  }
}
