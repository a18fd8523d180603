package io.fjm2.norm;

import org.jspecify.annotations.Nullable;

/** Something that a session has received. Each sender's events are in order. */
@SuppressWarnings("ArrayRecordComponent") // the arrays are the receiver's own
public sealed interface NormEvent {
  /** Returns the NORM node id of the sender. */
  int sender();

  /**
   * The next bytes of a stream. The first, and the first after a break, begin with a message.
   *
   * @param sender the sender
   * @param data the bytes
   */
  record StreamData(int sender, byte[] data) implements NormEvent {}

  /**
   * Bytes of a stream are lost for good.
   *
   * @param sender the sender
   */
  record StreamBreak(int sender) implements NormEvent {}

  /**
   * A stream has been received to its end.
   *
   * @param sender the sender
   */
  record StreamEnd(int sender) implements NormEvent {}

  /**
   * A whole data object. Objects can complete in another order than they were sent in.
   *
   * @param sender the sender
   * @param data its content
   * @param info its NORM_INFO, if it has one
   */
  record DataObject(int sender, byte[] data, byte @Nullable [] info) implements NormEvent {}

  /**
   * Data objects were too large, or can no longer be repaired.
   *
   * @param sender the sender
   * @param count how many
   */
  record ObjectsLost(int sender, int count) implements NormEvent {}

  /**
   * A sender has ended, restarted or been silent for a minute.
   *
   * @param sender the sender
   * @param complete false if something of its is known to be missing
   */
  record SenderGone(int sender, boolean complete) implements NormEvent {}
}
