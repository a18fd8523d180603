package io.fjm2.norm.receiver;

/**
 * Follows the sequence numbers of all of one sender's messages, to measure loss (RFC 5740, 4.1).
 */
final class SequenceTracker {
  /** A step back this long is taken as a step forward, after a silence. */
  private static final int MAX_REORDERING = 1024;

  /** The newest sequence number; -1 before the first. */
  int newest = -1;

  /** How many numbers have been skipped, less those that came late. */
  int missed;

  /** Returns how many messages were skipped just before this one. */
  int onMessage(int sequence) {
    int step = newest < 0 ? 1 : (sequence - newest) & 0xFFFF;
    if (step == 0) {
      return 0;
    }
    if (step > 0xFFFF - MAX_REORDERING) {
      missed--;
      return 0;
    }
    newest = sequence;
    missed += step - 1;
    return step - 1;
  }
}
