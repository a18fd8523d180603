package io.fjm2.bus.wire;

import io.fjm2.bus.message.Style;

/**
 * A message, or part of one, as a gateway passes it on.
 *
 * @param sequence the origin's number for it within its topic and lane
 * @param style as sent
 * @param id as sent
 * @param timestamp as sent
 * @param headLength of the whole message
 * @param inCommit whether the message is part of a commit
 * @param bytes of the payload
 * @param offset where these lie in the payload
 * @param total the length of the payload
 */
@SuppressWarnings("ArrayRecordComponent") // passed on, never kept
public record Piece(
    long sequence,
    Style style,
    long id,
    long timestamp,
    int headLength,
    boolean inCommit,
    byte[] bytes,
    int offset,
    int total) {
  public boolean isLast() {
    return offset + bytes.length == total;
  }
}
