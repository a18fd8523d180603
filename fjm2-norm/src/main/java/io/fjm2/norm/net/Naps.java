package io.fjm2.norm.net;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

/**
 * Decides when a reader that has emptied its socket should sleep for a set time, and not until the
 * next datagram: in a stream, waking it costs the sender more than the datagram does.
 */
final class Naps {
  static final int FULL_BYTES = 1200;
  static final long STREAM_NAP_NS = MICROSECONDS.toNanos(100);
  static final long FLOOD_NAP_NS = MICROSECONDS.toNanos(200);

  /** So many full datagrams in a row mean that a sender has more queued. */
  private static final int STREAM_DATAGRAMS = 32;

  /** Messages of up to about 350 kB that each await an answer never add up to this. */
  private static final int FLOOD_DATAGRAMS = 1024;

  private static final int SHORT_BATCH = 32;

  /** A socket buffer that the fastest sender cannot fill during a nap. */
  private static final int ROOMY_BUFFER_BYTES = 2 << 20;

  private final int maxBatch;
  private final boolean roomy;
  private int stream;
  private int flood;
  private int lastLength;
  private boolean midStream;

  /** Takes the size of a batch that may have left datagrams in the socket. */
  Naps(int maxBatch, int grantedBufferBytes) {
    this.maxBatch = maxBatch;
    roomy = grantedBufferBytes >= ROOMY_BUFFER_BYTES;
  }

  void onDatagram(int length) {
    midStream = length >= Math.max(FULL_BYTES, lastLength);
    lastLength = length;
    stream =
        length >= FULL_BYTES
            ? Math.min(2 * STREAM_DATAGRAMS, stream + 1)
            : Math.max(0, stream - STREAM_DATAGRAMS / 4);
  }

  /** Returns how long to sleep after a batch of so many datagrams; mostly 0. */
  long afterBatch(int batch) {
    flood = midStream ? Math.min(2 * FLOOD_DATAGRAMS, flood + batch) : flood * 3 / 4;
    if (!midStream || batch == 0 || batch >= maxBatch) {
      return 0;
    }
    if (roomy && flood > FLOOD_DATAGRAMS) {
      return FLOOD_NAP_NS;
    }
    return batch < SHORT_BATCH && stream > STREAM_DATAGRAMS ? STREAM_NAP_NS : 0;
  }
}
