package io.fjm2.bus.core;

import io.fjm2.bus.message.Origin;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One lane of one origin, on its way through a gateway. */
final class Passage {
  /** The audiences that have been told the origin's name. */
  final Set<Audience> introduced = Collections.newSetFromMap(new WeakHashMap<>(2));

  Origin origin;

  @Nullable RelayedCommit commit;

  Passage(Origin origin) {
    this.origin = origin;
  }
}
