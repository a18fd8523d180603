package io.fjm2.norm.sender;

import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.Norm;

/**
 * Counts the data packets sent, repairs and parity included, since that is what windows limit.
 * Receivers echo sequence numbers, which commands take too, so this maps one to the other.
 */
final class Transmissions {
  private static final int REMEMBERED = 2 * SenderSettings.MAX_WINDOW;

  private int[] countAfter = new int[0];
  private long count;
  private int sequence;

  long count() {
    return count;
  }

  /** Notes the datagrams of a batch from this index on. Every datagram must be noted once. */
  void add(Datagrams batch, int from) {
    if (countAfter.length == 0 && from < batch.count()) {
      countAfter = new int[REMEMBERED];
    }
    for (int i = from; i < batch.count(); i++) {
      count += (batch.buffer().get(batch.start(i)) & 0xF) == Norm.CMD ? 0 : 1;
      countAfter[sequence++ & (REMEMBERED - 1)] = (int) count;
    }
  }

  /** Returns the count as of the message with this sequence number, or 0 if that is long past. */
  long countAt(int echoed) {
    int age = (sequence - 1 - echoed) & 0xFFFF;
    return age >= countAfter.length
        ? 0
        : count - ((int) count - countAfter[echoed & (REMEMBERED - 1)]);
  }
}
