package io.fjm2.bus.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.norm.sender.StreamWriter;
import io.fjm2.norm.wire.NormDataMessage;
import java.util.Arrays;

/** Appends to a gateway's stream the records that speak for other nodes. */
public final class RelayWriter {
  private static final int NUMBER = RecordFormat.MAX_VARINT_BYTES;
  private static final int MAX_NAME_BYTES = 80;
  private static final int PIECE_BYTES = 1 + 2 * 5;
  private static final byte[] UNNAMED = {};

  private final StreamWriter stream;
  private final RecordWriter records;
  private final Outgoing message = new Outgoing();
  private long originId;
  private long originPosition = -1;

  public RelayWriter(StreamWriter stream, RecordWriter records) {
    this.stream = stream;
    this.records = records;
  }

  /** Writes a message or a piece; {@code named} if its readers may not know the origin's name. */
  public void piece(Origin origin, boolean named, byte[] topicBytes, Piece piece) {
    message.style = piece.style();
    message.id = piece.id();
    message.timestamp = piece.timestamp();
    message.body = piece.bytes();
    message.bodyLength = piece.bytes().length;
    boolean whole = piece.bytes().length == piece.total();
    if (named
        || !whole
        || !isCurrent(origin)
        || !records.fitsPlain(topicBytes, piece.sequence(), message, piece.headLength())) {
      speakFor(origin, named, PIECE_BYTES + RecordWriter.FULL_HEADER_BYTES + topicBytes.length);
    }
    if (!whole) {
      NormDataMessage segment = records.begin(RecordFormat.PIECE, PIECE_BYTES);
      RecordWriter.putNumber(segment, piece.offset());
      RecordWriter.putNumber(segment, piece.total());
    }
    records.message(topicBytes, piece.sequence(), message, piece.headLength(), piece.inCommit());
  }

  public void commitBoundary(Origin origin, boolean start) {
    speakFor(origin, false, 1);
    records.commitBoundary(start);
  }

  public void unserved(Origin origin, String pattern) {
    byte[] bytes = pattern.getBytes(UTF_8);
    speakFor(origin, false, 2 + bytes.length);
    RecordWriter.putName(records.begin(RecordFormat.UNSERVED, 2 + bytes.length), bytes);
    stream.endSegmentIfFull();
  }

  public void tally(Origin origin, byte[] topicBytes, Tally tally) {
    NormDataMessage segment = beginNamed(origin, RecordFormat.RELAYED_TALLY, topicBytes);
    RecordWriter.putNumber(segment, tally.nextSequence());
    RecordWriter.putNumber(segment, tally.ageMs());
    RecordWriter.putNumber(segment, tally.lapseMs());
    stream.endSegmentIfFull();
  }

  /** Says that an origin's last messages on the topics of a pattern may be missing. */
  public void doubt(Origin origin, String pattern, boolean vanished) {
    RecordWriter.putNumber(
        beginNamed(origin, RecordFormat.DOUBT, pattern.getBytes(UTF_8)), vanished ? 1 : 0);
    stream.endSegmentIfFull();
  }

  private NormDataMessage beginNamed(Origin origin, int type, byte[] name) {
    int size = 2 + name.length + 3 * NUMBER;
    speakFor(origin, true, size);
    NormDataMessage segment = records.begin(type, size);
    RecordWriter.putName(segment, name);
    return segment;
  }

  private boolean isCurrent(Origin origin) {
    return origin.id() == originId && originPosition == stream.position();
  }

  /** Makes the origin current, in a segment with room for so many bytes of headers more. */
  private void speakFor(Origin origin, boolean named, int moreBytes) {
    byte[] name = named ? origin.name().getBytes(UTF_8) : UNNAMED;
    name = name.length > MAX_NAME_BYTES ? Arrays.copyOf(name, MAX_NAME_BYTES) : name;
    int size = 2 + NUMBER + name.length;
    records.makeRoom(3, size + moreBytes);
    if (named || !isCurrent(origin)) {
      NormDataMessage segment = records.begin(RecordFormat.ORIGIN, size);
      RecordWriter.putNumber(segment, origin.id());
      RecordWriter.putName(segment, name);
      records.forgetTopic();
      originId = origin.id();
      originPosition = stream.position();
    }
  }
}
