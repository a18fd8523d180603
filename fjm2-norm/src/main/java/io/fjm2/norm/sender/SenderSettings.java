package io.fjm2.norm.sender;

import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;

/**
 * What is fixed for the life of a sender.
 *
 * @param sourceId the NORM node id that it sends under
 * @param instanceId 16 bits that tell this run from the last
 * @param scheme the FEC encoding
 * @param datagramSize the largest UDP payload to send
 * @param proactiveParity parity segments to send after every block, unasked
 * @param repairPercent the share of the allowed rate that repairs may take
 * @param open whether anyone may listen, and joins by giving feedback; otherwise the owner names
 *     the members, and who is owed what
 * @param local whether all receivers are on one LAN, so that any long round trip is a queue
 * @param firstBlock the number of a stream's first block, and the id of the first data object
 */
public record SenderSettings(
    int sourceId,
    int instanceId,
    FecScheme scheme,
    int datagramSize,
    int proactiveParity,
    int repairPercent,
    boolean open,
    boolean local,
    long firstBlock) {

  /** Source segments in a block. With the parity, a block's symbols fit the bits of a long. */
  public static final int BLOCK_LENGTH = 32;

  /** The most segments between the oldest that is unconfirmed and the newest sent. */
  public static final int MAX_WINDOW = 8192;

  public int segmentSize() {
    return datagramSize - Norm.DATA_OVERHEAD_BYTES;
  }

  int parity() {
    return scheme == FecScheme.COMPACT_NO_CODE ? 0 : Long.SIZE - BLOCK_LENGTH;
  }

  Fti fti(long size) {
    return new Fti(scheme, size, segmentSize(), BLOCK_LENGTH, parity());
  }
}
