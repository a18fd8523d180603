package io.fjm2.bus.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fjm2.api.LogText;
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

  private static final int PIECE_BYTES = 8 << 10;
  private static final byte[] NONE = {};

  private final RecordSink<T> sink;
  private final int maxMessageSize;
  private final int maxPiece;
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
  private int missing;

  /** Where the bytes being read lie in their message's payload, and the length of that. */
  private int offset;

  private int total;

  /** Whether the next message record is a piece, for which those two are set already. */
  private boolean isPiece;

  private int filled;

  /** The message that continues into the next segment, if it is wanted. */
  private byte @Nullable [] partial;

  private RecordReader(RecordSink<T> sink, int maxMessageSize, int maxPiece) {
    this.sink = sink;
    this.maxMessageSize = maxMessageSize;
    this.maxPiece = maxPiece;
  }

  /** Returns a reader that assembles each record, and passes over messages above a size. */
  public static <T> RecordReader<T> whole(RecordSink<T> sink, int maxMessageSize) {
    return new RecordReader<>(sink, maxMessageSize, Integer.MAX_VALUE);
  }

  /** Returns a reader that holds little, and cuts large messages into pieces. */
  public static <T> RecordReader<T> piecewise(RecordSink<T> sink) {
    return new RecordReader<>(sink, Integer.MAX_VALUE, PIECE_BYTES);
  }

  /** Reads a segment, in which the first record starts at {@code start}, or none if that is -1. */
  public void read(byte[] segment, int from, int size, int start) {
    data = segment;
    at = from;
    end = from + size;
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
    isPiece = false;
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
    if (!isPiece) {
      offset = 0;
      total = (int) size;
    }
    isPiece = false;
    if (malformed
        || current == null
        || size < 0
        || size > (long) total - offset
        || total < headLength) {
      malformed = true;
      return;
    }
    int length = (int) size;
    inCommit = (fields & RecordFormat.IN_COMMIT) != 0;
    boolean wanted = sink.wants(current);
    if (wanted && total > maxMessageSize) {
      if (offset == 0) {
        sink.onOversized(current, sequence, inCommit);
      }
      wanted = false;
    }
    if (length <= end - at) {
      if (wanted) {
        deliver(Arrays.copyOfRange(data, at, at + length));
      }
      at += length;
    } else {
      missing = length;
      beginPartial(wanted);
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

  private void beginPartial(boolean wanted) {
    filled = 0;
    partial =
        wanted
            ? new byte[(int) Math.min(Math.min(missing, maxPiece), UNEARNED_BYTES + bytesRead)]
            : null;
  }

  private void continuePayload(int limit) {
    while (missing > 0 && at < limit) {
      byte[] payload = partial;
      int count = Math.min(missing, limit - at);
      if (payload != null) {
        count = Math.min(count, maxPiece - filled);
        if (filled + count > payload.length) {
          payload =
              Arrays.copyOf(
                  payload, (int) Math.min((long) filled + missing, 4L * (filled + count)));
          partial = payload;
        }
        System.arraycopy(data, at, payload, filled, count);
        filled += count;
      }
      at += count;
      missing -= count;
      if (payload != null && (missing == 0 || filled == maxPiece)) {
        beginPartial(missing > 0);
        deliver(payload);
      }
    }
  }

  private void deliver(byte[] payload) {
    T current = requireNonNull(topic);
    if (payload.length == total) {
      sink.onMessage(current, sequence, style, id, timestamp, payload, headLength, inCommit);
    } else {
      sink.onPiece(
          current,
          new Piece(sequence, style, id, timestamp, headLength, inCommit, payload, offset, total));
      offset += payload.length;
    }
  }

  private void readOther(int type) {
    switch (type) {
      case RecordFormat.PADDING -> at = end;
      case RecordFormat.COMMIT_BEGIN -> sink.onCommitBoundary(true);
      case RecordFormat.COMMIT_END -> sink.onCommitBoundary(false);
      case RecordFormat.ADMIT, RecordFormat.TALLY -> readAddressed(type);
      case RecordFormat.MARK -> readMark();
      case RecordFormat.ORIGIN -> readOrigin();
      case RecordFormat.PIECE -> readPiece();
      case RecordFormat.RELAYED_TALLY -> readTally(true, true);
      case RecordFormat.DOUBT -> readDoubt();
      case RecordFormat.UNSERVED -> readUnserved();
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
    } else {
      readTally(sink.isForUs(nodeId, link), false);
    }
  }

  private void readTally(boolean forUs, boolean relayed) {
    T tallied = name();
    Tally tally = new Tally(number(), number(), relayed ? number() : Tally.NO_LAPSE);
    if (!malformed && tallied != null && forUs) {
      sink.onTally(tallied, tally);
    }
  }

  private void readUnserved() {
    String pattern = text();
    if (!malformed) {
      sink.onUnserved(pattern);
    }
  }

  private void readMark() {
    long mark = number();
    if (!malformed) {
      sink.onMark(mark);
    }
  }

  private void readOrigin() {
    long origin = number();
    String name = text();
    topic = null;
    if (!malformed) {
      sink.onOrigin(origin, name.isEmpty() ? name : LogText.printable(name));
    }
  }

  private void readPiece() {
    long from = number();
    long of = number();
    malformed |= from < 0 || from >= of || of > Integer.MAX_VALUE;
    offset = (int) from;
    total = (int) of;
    isPiece = true;
  }

  private void readDoubt() {
    String pattern = text();
    boolean vanished = number() != 0;
    if (!malformed) {
      sink.onDoubt(pattern, vanished);
    }
  }

  private String text() {
    int size = at < end ? data[at++] & 0xFF : Integer.MAX_VALUE;
    if (size > end - at) {
      malformed = true;
      return "";
    }
    at += size;
    return size == 0 ? "" : new String(data, at - size, size, UTF_8);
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
