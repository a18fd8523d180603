package io.fjm2.bus.core;

import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.wire.Piece;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where this node stands in one lane of one origin. It is the origin's and not a stream's, so the
 * numbering carries over when a gateway is replaced.
 */
final class Arrivals {
  /** A part of a commit; without its message if that was over the size limit. */
  record Staged(Cursor cursor, long sequence, @Nullable Envelope message) {}

  final Map<Cursor.Key, Cursor> cursors = new HashMap<>();
  Origin origin;
  @Nullable List<Staged> commit;
  long commitBytes;

  /** Interests later than this version came in the middle of the commit, and get none of it. */
  long commitAdmitted;

  /** Nor do these, which some hop had yet to hear of. */
  final Set<LocalInterest> shortOfCommit = new HashSet<>(0);

  /** When a gateway last passed on anything of it. */
  long heardAtNs;

  private byte @Nullable [] partial;
  private long partialId;
  private int filled;

  Arrivals(Origin origin) {
    this.origin = origin;
  }

  /** Adds a piece; returns the payload once it is whole. Memory is taken as the bytes come. */
  byte @Nullable [] assemble(Piece piece) {
    byte[] payload = partial;
    if (piece.offset() == 0) {
      payload = new byte[0];
      partialId = piece.id();
      filled = 0;
    } else if (payload == null || piece.id() != partialId || piece.offset() != filled) {
      partial = null;
      return null;
    }
    filled += piece.bytes().length;
    if (filled > payload.length) {
      payload = Arrays.copyOf(payload, (int) Math.min(piece.total(), 4L * filled));
    }
    System.arraycopy(piece.bytes(), 0, payload, piece.offset(), piece.bytes().length);
    partial = piece.isLast() ? null : payload;
    return piece.isLast() && payload.length == filled ? payload : null;
  }

  /** Returns whether that was part of a commit. */
  boolean dropUnfinished() {
    boolean hadParts = commit != null && !commit.isEmpty();
    partial = null;
    commit = null;
    return hadParts;
  }
}
