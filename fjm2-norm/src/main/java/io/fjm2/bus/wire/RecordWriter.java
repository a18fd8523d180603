package io.fjm2.bus.wire;

import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.norm.sender.StreamWriter;
import io.fjm2.norm.wire.NormDataMessage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Appends records to a stream. A record's header never spans segments; a payload may. */
public final class RecordWriter {
  /** Each message costs a receiver objects, so this bounds the heap that a window can fill. */
  private static final int MAX_RECORDS_PER_SEGMENT = 64;

  private static final int NUMBER = RecordFormat.MAX_VARINT_BYTES;
  private static final int PLAIN_HEADER_BYTES = 1 + 5;
  private static final int FULL_HEADER_BYTES = PLAIN_HEADER_BYTES + 1 + 2 + 5 + 5 * NUMBER;

  private final StreamWriter stream;
  private int records;
  private long recordsPosition;
  private byte @Nullable [] topic;
  private long sequence;
  private long id;
  private long timestamp;
  private Style style = Style.PLAIN;

  public RecordWriter(StreamWriter stream) {
    this.stream = stream;
  }

  /** Writes a message. The topic's bytes are compared by identity. */
  public void message(byte[] topicBytes, long topicSequence, Outgoing message, boolean inCommit) {
    int fields = changedFields(topicBytes, topicSequence, message);
    NormDataMessage segment =
        begin(
            fields == 0 ? PLAIN_HEADER_BYTES : FULL_HEADER_BYTES + topicBytes.length,
            FULL_HEADER_BYTES + topicBytes.length);
    if (topic == null) {
      fields |= RecordFormat.ALL_CONTEXT;
    }
    segment.payload[segment.length++] = (byte) (fields | (inCommit ? RecordFormat.IN_COMMIT : 0));
    if (fields != 0) {
      putFields(segment, fields, topicBytes, topicSequence, message);
    }
    putNumber(segment, message.size());
    sequence = topicSequence;
    id = message.id;
    stream.endSegmentIfFull();
    stream.write(message.head, 0, message.headLength);
    stream.write(message.body, message.bodyOffset, message.bodyLength);
  }

  /** Marks the start or the end of messages that a node must get all or none of. */
  public void commitBoundary(boolean start) {
    NormDataMessage segment = begin(1, 1);
    segment.payload[segment.length++] =
        (byte) (start ? RecordFormat.COMMIT_BEGIN : RecordFormat.COMMIT_END);
    stream.endSegmentIfFull();
  }

  /** Tells a node that from here on the stream has all that its interests up to a version match. */
  public void admit(int nodeId, int link, long version) {
    putNumber(beginAddressed(RecordFormat.ADMIT, nodeId, link, NUMBER), version);
    stream.endSegmentIfFull();
  }

  /** Tells a node how far a topic had got when its interest in it became known. */
  public void tally(int nodeId, int link, byte[] topicBytes, long nextSequence, long ageMs) {
    NormDataMessage segment =
        beginAddressed(RecordFormat.TALLY, nodeId, link, 1 + topicBytes.length + 2 * NUMBER);
    putName(segment, topicBytes);
    putNumber(segment, nextSequence);
    putNumber(segment, ageMs);
    stream.endSegmentIfFull();
  }

  private NormDataMessage beginAddressed(int type, int nodeId, int link, int moreBytes) {
    int size = 1 + 2 * NUMBER + moreBytes;
    NormDataMessage segment = begin(size, size);
    segment.payload[segment.length++] = (byte) type;
    putNumber(segment, Integer.toUnsignedLong(nodeId));
    putNumber(segment, link);
    return segment;
  }

  private int changedFields(byte[] topicBytes, long topicSequence, Outgoing message) {
    return (topicBytes == topic && topicSequence == sequence + 1 ? 0 : RecordFormat.TOPIC)
        | (message.id == id + 1 ? 0 : RecordFormat.ID)
        | (message.timestamp == timestamp ? 0 : RecordFormat.TIME)
        | (message.style.equals(style) ? 0 : RecordFormat.STYLE)
        | (message.headLength == 0 ? 0 : RecordFormat.HEAD);
  }

  /** Makes room for a header, which is larger if it cannot lean on an earlier one. */
  private NormDataMessage begin(int size, int sizeWithoutContext) {
    boolean sameSegment = recordsPosition == stream.position();
    if (sameSegment && records >= MAX_RECORDS_PER_SEGMENT) {
      stream.endSegment();
    } else if (stream.room() < (sameSegment && topic != null ? size : sizeWithoutContext)) {
      // Padded rather than cut short, because one GSO write takes only datagrams of one size.
      NormDataMessage full = stream.segment();
      int end = full.length + stream.room();
      Arrays.fill(full.payload, full.length, end, (byte) RecordFormat.PADDING);
      full.length = end;
      stream.endSegment();
    }
    if (stream.startMessage()) {
      recordsPosition = stream.position();
      records = 0;
      topic = null;
      id = 0;
      timestamp = 0;
    }
    records++;
    return stream.segment();
  }

  private void putFields(
      NormDataMessage segment,
      int fields,
      byte[] topicBytes,
      long topicSequence,
      Outgoing message) {
    if ((fields & RecordFormat.TOPIC) != 0) {
      putName(segment, topicBytes);
      putNumber(segment, topicSequence);
      topic = topicBytes;
    }
    if ((fields & RecordFormat.ID) != 0) {
      putSigned(segment, message.id - id);
    }
    if ((fields & RecordFormat.TIME) != 0) {
      putSigned(segment, message.timestamp - timestamp);
      timestamp = message.timestamp;
    }
    if ((fields & RecordFormat.STYLE) != 0) {
      style = message.style;
      segment.payload[segment.length++] =
          (byte) (style.priority() | (style.persistent() ? RecordFormat.PERSISTENT_BIT : 0));
      segment.payload[segment.length++] = (byte) style.kind();
      putNumber(segment, style.timeToLiveMs());
      putNumber(segment, style.delayMs());
    }
    if ((fields & RecordFormat.HEAD) != 0) {
      putNumber(segment, message.headLength);
    }
  }

  private static void putName(NormDataMessage segment, byte[] name) {
    segment.payload[segment.length++] = (byte) name.length;
    System.arraycopy(name, 0, segment.payload, segment.length, name.length);
    segment.length += name.length;
  }

  private static void putSigned(NormDataMessage segment, long value) {
    putNumber(segment, (value << 1) ^ (value >> 63));
  }

  private static void putNumber(NormDataMessage segment, long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      segment.payload[segment.length++] = (byte) (rest | 0x80);
    }
    segment.payload[segment.length++] = (byte) rest;
  }
}
