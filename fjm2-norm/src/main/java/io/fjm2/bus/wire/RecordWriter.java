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
  static final int FULL_HEADER_BYTES = PLAIN_HEADER_BYTES + 1 + 2 + 5 + 5 * NUMBER;

  private static final byte[] NO_TOPIC = {};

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
    message(topicBytes, topicSequence, message, message.headLength, inCommit);
  }

  /** Takes the length of the head apart, since a piece need not hold the head. */
  void message(
      byte[] topicBytes, long topicSequence, Outgoing message, int headLength, boolean inCommit) {
    int fields = changedFields(topicBytes, topicSequence, message, headLength);
    NormDataMessage segment =
        beginRecord(
            fields == 0 ? PLAIN_HEADER_BYTES : FULL_HEADER_BYTES + topicBytes.length,
            FULL_HEADER_BYTES + topicBytes.length);
    if (topic == null) {
      fields |= RecordFormat.ALL_CONTEXT;
    }
    segment.payload[segment.length++] = (byte) (fields | (inCommit ? RecordFormat.IN_COMMIT : 0));
    if (fields != 0) {
      putFields(segment, fields, topicBytes, topicSequence, message);
      if (headLength != 0) {
        putNumber(segment, headLength);
      }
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
    begin(start ? RecordFormat.COMMIT_BEGIN : RecordFormat.COMMIT_END, 1);
    stream.endSegmentIfFull();
  }

  /** Asks gateways to say when all before this point has been confirmed beyond them. */
  public void mark(long mark) {
    putNumber(begin(RecordFormat.MARK, 1 + NUMBER), mark);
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

  /** Starts a record that is no message, and takes at most {@code size} bytes. */
  NormDataMessage begin(int type, int size) {
    NormDataMessage segment = beginRecord(size, size);
    segment.payload[segment.length++] = (byte) type;
    return segment;
  }

  /** Says whether a message would go into the current segment, and follow from the last. */
  boolean fitsPlain(byte[] topicBytes, long topicSequence, Outgoing message, int headLength) {
    return changedFields(topicBytes, topicSequence, message, headLength) == 0
        && records < MAX_RECORDS_PER_SEGMENT
        && stream.room() >= PLAIN_HEADER_BYTES;
  }

  /** Makes the next message name its topic. */
  void forgetTopic() {
    topic = topic == null ? null : NO_TOPIC;
  }

  /** Sees to it that so many more records, with so many bytes of headers, start in one segment. */
  void makeRoom(int moreRecords, int size) {
    if (recordsPosition == stream.position() && records + moreRecords > MAX_RECORDS_PER_SEGMENT) {
      stream.endSegment();
    } else if (stream.room() < size) {
      // Padded rather than cut short, because one GSO write takes only datagrams of one size.
      NormDataMessage full = stream.segment();
      int end = full.length + stream.room();
      Arrays.fill(full.payload, full.length, end, (byte) RecordFormat.PADDING);
      full.length = end;
      stream.endSegment();
    }
  }

  private NormDataMessage beginAddressed(int type, int nodeId, int link, int moreBytes) {
    NormDataMessage segment = begin(type, 1 + 2 * NUMBER + moreBytes);
    putNumber(segment, Integer.toUnsignedLong(nodeId));
    putNumber(segment, link);
    return segment;
  }

  @SuppressWarnings("ReferenceEquality") // an equal array only costs a longer header
  private int changedFields(
      byte[] topicBytes, long topicSequence, Outgoing message, int headLength) {
    return (topicBytes == topic && topicSequence == sequence + 1 ? 0 : RecordFormat.TOPIC)
        | (message.id == id + 1 ? 0 : RecordFormat.ID)
        | (message.timestamp == timestamp ? 0 : RecordFormat.TIME)
        | (message.style.equals(style) ? 0 : RecordFormat.STYLE)
        | (headLength == 0 ? 0 : RecordFormat.HEAD);
  }

  /** Makes room for a header, which is larger if it cannot lean on an earlier one. */
  private NormDataMessage beginRecord(int size, int sizeWithoutContext) {
    makeRoom(1, recordsPosition == stream.position() && topic != null ? size : sizeWithoutContext);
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
  }

  static void putName(NormDataMessage segment, byte[] name) {
    segment.payload[segment.length++] = (byte) name.length;
    System.arraycopy(name, 0, segment.payload, segment.length, name.length);
    segment.length += name.length;
  }

  private static void putSigned(NormDataMessage segment, long value) {
    putNumber(segment, (value << 1) ^ (value >> 63));
  }

  static void putNumber(NormDataMessage segment, long value) {
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      segment.payload[segment.length++] = (byte) (rest | 0x80);
    }
    segment.payload[segment.length++] = (byte) rest;
  }
}
