package io.fjm2.bus.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.bus.message.Origin;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * What is kept for the origins that are heard through a gateway. Past a limit, the longest silent
 * is forgotten.
 *
 * @param <T> what is kept for one lane of one origin
 */
final class RelayedOrigins<T> {
  /** Longer than the evictions on every hop, after which no more of a message can come. */
  static final long UNFINISHED_LIMIT_NS = SECONDS.toNanos(60);

  private record Key(long id, int lane) {}

  private final Map<Key, T> kept = new LinkedHashMap<>(16, 0.75f, true);
  private final Function<Origin, T> create;

  private final LongSupplier limit;

  RelayedOrigins(Function<Origin, T> create, LongSupplier limit) {
    this.limit = limit;
    this.create = create;
  }

  /** Until an origin has been named, it is known by its id and its gateway. */
  T get(long id, int lane, Origin gateway) {
    Key key = new Key(id, lane);
    T found = kept.get(key);
    if (found == null) {
      String name =
          "#" + Integer.toHexString(CoreSettings.nodeId(id)) + " beyond " + gateway.name();
      found = create.apply(new Origin(id, name));
      kept.put(key, found);
      while (kept.size() > limit.getAsLong()) {
        kept.remove(kept.keySet().iterator().next());
      }
    }
    return found;
  }

  Collection<T> all() {
    return kept.values();
  }
}
