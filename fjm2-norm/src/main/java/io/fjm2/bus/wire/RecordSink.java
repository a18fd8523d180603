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

  /** A wanted message was over the size limit and is being passed over. */
  void onOversized(T topic, long sequence, boolean inCommit);

  void onCommitBoundary(boolean start);

  void onAdmit(int nodeId, int link, long version);

  void onTally(int nodeId, int link, T topic, long nextSequence, long ageMs);

  /** Part of a segment made no sense; reading resumes at the next segment with a record start. */
  void onInvalid();
}
