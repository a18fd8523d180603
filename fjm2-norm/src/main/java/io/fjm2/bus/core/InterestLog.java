package io.fjm2.bus.core;

import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * This node's interests as a log of changes, of which only the latest for each interest is kept.
 */
final class InterestLog {
  private record Key(boolean hold, String pattern) {}

  private final NavigableMap<Long, Control.Change> byVersion = new TreeMap<>();
  private final Map<Key, Control.Change> latest = new HashMap<>();
  private final ArrayDeque<Control.Change> endings = new ArrayDeque<>();
  private long version;
  private long lastHoldVersion;

  long version() {
    return version;
  }

  /** Returns the version that last began to hold publishers back. */
  long lastHoldVersion() {
    return lastHoldVersion;
  }

  long append(boolean hold, boolean on, String pattern, String note) {
    String shortNote = note.substring(0, Math.min(note.length(), ControlCodec.MAX_NOTE_LENGTH));
    Control.Change change = new Control.Change(++version, hold, on, pattern, shortNote);
    Control.Change replaced = latest.put(new Key(hold, pattern), change);
    if (replaced != null) {
      byVersion.remove(replaced.version());
    }
    byVersion.put(version, change);
    if (!on) {
      endings.addLast(change);
    } else if (hold) {
      lastHoldVersion = version;
    }
    return version;
  }

  /** Forgets the endings that every publisher has been told of. */
  void prune(long knownToAll) {
    while (!endings.isEmpty() && endings.getFirst().version() <= knownToAll) {
      Control.Change ending = endings.removeFirst();
      byVersion.remove(ending.version());
      latest.remove(new Key(ending.hold(), ending.pattern()), ending);
    }
  }

  /** Returns the changes after a version, as many as fit in {@code room} bytes and at least one. */
  Control.Interest since(long from, int target, int link, int room) {
    List<Control.Change> changes = new ArrayList<>();
    int left = room;
    for (Control.Change change : byVersion.tailMap(from, false).values()) {
      left -= ControlCodec.size(change);
      if (left < 0 && !changes.isEmpty()) {
        return new Control.Interest(target, link, from, change.version() - 1, false, changes);
      }
      changes.add(change);
    }
    return new Control.Interest(target, link, from, version, true, changes);
  }
}
