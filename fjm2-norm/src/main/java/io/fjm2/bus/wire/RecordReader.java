package io.fjm2.bus.wire;

import static java.util.Objects.requireNonNull;

import io.fjm2.bus.message.Style;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of one stream, segment by segment.
 *
 * @param <T> the sink's handle on a topic
 */
public final class RecordReader<T> {
  /** A length is only a claim: memory is given beyond this as the stream earns it. */
  private static final int UNEARNED_BYTES = 16 << 10;

  private static final byte[] NONE = {};

  private final RecordSink<T> sink;
  private final int maxMessageSize;
  private long bytesRead;

  private byte[] data = NONE;
  private int at;
  private int end;
  private boolean malformed;

  private @Nullable T topic;
  private long sequence;
  private long id;
  private long timestamp;
  private Style style = Style.PLAIN;

  private int headLength;
  private boolean inCommit;
  private int length;
  private int missing;

  /** The message that continues into the next segment, if it is wanted. */
  private byte @Nullable [] partial;

  public RecordReader(RecordSink<T> sink, int maxMessageSize) {
    this.sink = sink;
    this.maxMessageSize = maxMessageSize;
  }

  /** Reads a segment, in which the first record starts at {@code start}, or none if that is -1. */
  public void read(byte[] segment, int offset, int size, int start) {
    data = segment;
    at = offset;
    end = offset + size;
    bytesRead += size;
    if (missing > 0) {
      continuePayload(start < 0 ? end : start);
    }
    if (start < 0) {
      return;
    }
    if (missing > 0) {
      fail();
    }
    malformed = false;
    at = start;
    topic = null;
    id = 0;
    timestamp = 0;
    while (at < end && !malformed) {
      int first = data[at++] & 0xFF;
      if (first <= RecordFormat.MESSAGE_BITS) {
        readMessage(first);
      } else {
        readOther(first);
      }
    }
    if (malformed) {
      fail();
    }
  }

  /** Drops the message in progress, because the next segment does not follow on. */
  public void reset() {
    missing = 0;
    partial = null;
  }

  private void fail() {
    reset();
    sink.onInvalid();
  }

  private void readMessage(int fields) {
    sequence++;
    id++;
    headLength = 0;
    if ((fields & ~RecordFormat.IN_COMMIT) != 0) {
      readFields(fields);
    }
    long size = number();
    T current = topic;
    if (malformed || current == null || size < headLength || size > Integer.MAX_VALUE) {
      malformed = true;
      return;
    }
    length = (int) size;
    inCommit = (fields & RecordFormat.IN_COMMIT) != 0;
    boolean wanted = sink.wants(current);
    if (wanted && length > maxMessageSize) {
      sink.onOversized(current, sequence, inCommit);
      wanted = false;
    }
    if (length <= end - at) {
      if (wanted) {
        deliver(Arrays.copyOfRange(data, at, at + length));
      }
      at += length;
    } else {
      missing = length;
      partial = wanted ? new byte[(int) Math.min(length, UNEARNED_BYTES + bytesRead)] : null;
      continuePayload(end);
    }
  }

  private void readFields(int fields) {
    if ((fields & RecordFormat.TOPIC) != 0) {
      topic = name();
      sequence = number();
    }
    if ((fields & RecordFormat.ID) != 0) {
      id += signed() - 1;
    }
    if ((fields & RecordFormat.TIME) != 0) {
      timestamp += signed();
    }
    if ((fields & RecordFormat.STYLE) != 0) {
      readStyle();
    }
    if ((fields & RecordFormat.HEAD) != 0) {
      long value = number();
      headLength = (int) value;
      malformed |= value < 0 || value > Integer.MAX_VALUE;
    }
  }

  private void readStyle() {
    long bits = number();
    long kind = number();
    long timeToLiveMs = number();
    long delayMs = number();
    long priority = bits & ~RecordFormat.PERSISTENT_BIT;
    boolean persistent = bits != priority;
    if ((priority | kind | timeToLiveMs | delayMs) < 0
        || priority > Style.MAX_PRIORITY
        || kind > Byte.MAX_VALUE) {
      malformed = true;
    } else if (priority != style.priority()
        || persistent != style.persistent()
        || kind != style.kind()
        || timeToLiveMs != style.timeToLiveMs()
        || delayMs != style.delayMs()) {
      style = new Style((int) priority, persistent, (int) kind, timeToLiveMs, delayMs);
    }
  }

  private void continuePayload(int limit) {
    int count = Math.min(missing, limit - at);
    int filled = length - missing;
    byte[] payload = partial;
    if (payload != null) {
      if (filled + count > payload.length) {
        payload = Arrays.copyOf(payload, (int) Math.min(length, 4L * (filled + count)));
        partial = payload;
      }
      System.arraycopy(data, at, payload, filled, count);
    }
    at += count;
    missing -= count;
    if (missing == 0 && payload != null) {
      partial = null;
      deliver(payload);
    }
  }

  private void deliver(byte[] payload) {
    sink.onMessage(
        requireNonNull(topic), sequence, style, id, timestamp, payload, headLength, inCommit);
  }

  private void readOther(int type) {
    switch (type) {
      case RecordFormat.PADDING -> at = end;
      case RecordFormat.COMMIT_BEGIN -> sink.onCommitBoundary(true);
      case RecordFormat.COMMIT_END -> sink.onCommitBoundary(false);
      case RecordFormat.ADMIT, RecordFormat.TALLY -> readAddressed(type);
      default -> malformed = true;
    }
  }

  private void readAddressed(int type) {
    int nodeId = (int) number();
    int link = (int) number();
    if (type == RecordFormat.ADMIT) {
      long version = number();
      if (!malformed) {
        sink.onAdmit(nodeId, link, version);
      }
      return;
    }
    T tallied = name();
    long nextSequence = number();
    long ageMs = number();
    if (!malformed && tallied != null) {
      sink.onTally(nodeId, link, tallied, nextSequence, ageMs);
    }
  }

  private @Nullable T name() {
    int size = at < end ? data[at++] & 0xFF : 0;
    if (size == 0 || size > end - at) {
      malformed = true;
      return null;
    }
    at += size;
    return sink.topic(data, at - size, size);
  }

  private long signed() {
    long value = number();
    return (value >>> 1) ^ -(value & 1);
  }

  private long number() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
      byte next = data[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    malformed = true;
    return 0;
  }
}
