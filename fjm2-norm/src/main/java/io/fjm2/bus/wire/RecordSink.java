package io.fjm2.bus.wire;

import io.fjm2.bus.message.Style;

/**
 * Takes the records of one stream.
 *
 * @param <T> the sink's own handle on a topic
 */
public interface RecordSink<T> {
  /** Returns the handle for a name in UTF-8, whose bytes are valid only during the call. */
  T topic(byte[] data, int offset, int length);

  /** Says whether a message that starts now is worth assembling. */
  boolean wants(T topic);

  void onMessage(
      T topic,
      long sequence,
      Style style,
      long id,
      long timestamp,
      byte[] payload,
      int headLength,
      boolean inCommit);

  /** Takes part of a message. Those of different origins may alternate. */
  void onPiece(T topic, Piece piece);

  /** A wanted message was over the size limit and is being passed over. */
  void onOversized(T topic, long sequence, boolean inCommit);

  void onCommitBoundary(boolean start);

  void onAdmit(int nodeId, int link, long version);

  /** Says whether a record that names a node and its link is for this reader. */
  boolean isForUs(int nodeId, int link);

  void onTally(T topic, Tally tally);

  /** The records that follow are of this origin, whose name is empty if it was given before. */
  void onOrigin(long id, String name);

  /** The origin's last messages on the topics of a pattern may be missing. */
  void onDoubt(String pattern, boolean vanished);

  /**
   * The origin's open commit may lack parts that match this pattern, which a hop did not know yet.
   */
  void onUnserved(String pattern);

  /** The writer wants to hear when all before this point has passed beyond a gateway. */
  void onMark(long mark);

  /** Part of a segment made no sense; reading resumes at the next segment with a record start. */
  void onInvalid();
}
