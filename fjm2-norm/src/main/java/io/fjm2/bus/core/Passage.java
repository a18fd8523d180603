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

  /** The ports that have had part of the open commit; null if none is open. */
  @Nullable Set<RelayPort> commit;

  Passage(Origin origin) {
    this.origin = origin;
  }
}
