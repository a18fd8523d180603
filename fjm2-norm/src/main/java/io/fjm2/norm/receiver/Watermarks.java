package io.fjm2.norm.receiver;

import io.fjm2.norm.wire.SymbolId;
import org.jspecify.annotations.Nullable;

/** The FLUSH positions that await this receiver's ACK: the oldest, and the newest. */
final class Watermarks {
  private final SymbolId oldest = new SymbolId();
  private final SymbolId newest = new SymbolId();
  private boolean hasOldest;
  private boolean hasNewest;

  void add(SymbolId watermark) {
    if (hasNewest && !hasOldest && !watermark.sameAs(newest)) {
      oldest.set(newest);
      hasOldest = true;
    }
    newest.set(watermark);
    hasNewest = true;
  }

  boolean anyReached(ObjectWindow objects) {
    return (hasOldest && objects.holds(oldest)) || (hasNewest && objects.holds(newest));
  }

  /** Removes those that have been reached, and returns the highest of them. */
  @Nullable SymbolId takeReached(ObjectWindow objects) {
    if (!anyReached(objects)) {
      return null;
    }
    hasOldest = false;
    if (hasNewest && objects.holds(newest)) {
      hasNewest = false;
      return newest;
    }
    return oldest;
  }
}
