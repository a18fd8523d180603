package io.fjm2.norm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Piece;
import io.fjm2.bus.wire.RecordSink;
import io.fjm2.bus.wire.Tally;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Keeps the messages that a reader finds. */
final class RecordCollector implements RecordSink<String> {
  record Message(
      String topic,
      long sequence,
      Style style,
      long id,
      long timestamp,
      ByteBuffer head,
      ByteBuffer body) {}

  final List<Message> messages = new ArrayList<>();
  int others;
  int invalid;

  @Override
  public String topic(byte[] data, int offset, int length) {
    return new String(data, offset, length, UTF_8);
  }

  @Override
  public boolean wants(String topic) {
    return !topic.equals("unwanted");
  }

  @Override
  public void onMessage(
      String topic,
      long sequence,
      Style style,
      long id,
      long timestamp,
      byte[] payload,
      int headLength,
      boolean inCommit) {
    messages.add(
        new Message(
            topic,
            sequence,
            style,
            id,
            timestamp,
            ByteBuffer.wrap(payload, 0, headLength),
            ByteBuffer.wrap(payload, headLength, payload.length - headLength)));
  }

  @Override
  public void onOversized(String topic, long sequence, boolean inCommit) {
    others++;
  }

  @Override
  public void onCommitBoundary(boolean start) {
    others++;
  }

  @Override
  public void onAdmit(int nodeId, int link, long version) {
    others++;
  }

  @Override
  public boolean isForUs(int nodeId, int link) {
    return true;
  }

  @Override
  public void onTally(String topic, Tally tally) {
    others++;
  }

  @Override
  public void onPiece(String topic, Piece piece) {
    Objects.checkFromIndexSize(piece.offset(), piece.bytes().length, piece.total());
    others++;
  }

  @Override
  public void onOrigin(long id, String name) {
    others++;
  }

  @Override
  public void onDoubt(String pattern, boolean vanished) {
    others++;
  }

  @Override
  public void onUnserved(String pattern) {
    others++;
  }

  @Override
  public void onMark(long mark) {
    others++;
  }

  @Override
  public void onInvalid() {
    invalid++;
  }
}
