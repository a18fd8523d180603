package io.fjm2.bus.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.inbox.LocalInterest;
import io.fjm2.bus.message.TopicNames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where this node stands in one topic of one publisher's lane. */
final class Cursor {
  static final long UNKNOWN = -1;

  final byte[] bytes;
  final String topic;

  /** False for a name that cannot be published to. */
  final boolean valid;

  /** The sequence number that should come next. */
  long expected = UNKNOWN;

  /** Only an interest of at most this version has been in force ever since {@link #expected}. */
  long asOf;

  /**
   * Later interests await a tally, which only behind a gateway can come after the first messages.
   */
  long talliedThrough;

  /** The interests that get this topic's messages; current while the two stamps are. */
  LocalInterest[] targets = {};

  long patternsStamp = -1;
  long admittedStamp = -1;

  Cursor(byte[] bytes) {
    this.bytes = bytes;
    topic = new String(bytes, UTF_8);
    valid = !TopicNames.hasWildcard(topic);
  }

  void onVouched(long admitted) {
    talliedThrough = Math.max(talliedThrough, admitted);
  }

  /** A name's bytes as a map key. A probe is reused, so that a look-up allocates nothing. */
  static final class Key implements Comparable<Key> {
    private byte[] bytes = {};
    private int from;
    private int to;

    @SuppressWarnings("ReferenceEquality") // spares a store, which under G1 costs a memory fence
    Key set(byte[] source, int offset, int length) {
      if (bytes != source) {
        bytes = source;
      }
      from = offset;
      to = offset + length;
      return this;
    }

    @Override
    public int hashCode() {
      int hash = 0;
      for (int i = from; i < to; i++) {
        hash = 31 * hash + bytes[i];
      }
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && Arrays.equals(bytes, from, to, key.bytes, key.from, key.to);
    }

    @Override
    public int compareTo(Key other) {
      return Arrays.compare(bytes, from, to, other.bytes, other.from, other.to);
    }
  }
}
