package io.fjm2.norm.wire;

import java.nio.ByteBuffer;

/**
 * FEC object transmission information: how an object is cut up.
 *
 * @param scheme the FEC encoding
 * @param size the bytes of a data object; for a stream, of the sender's window
 * @param segmentSize the most data in one segment, the stream header aside
 * @param blockLength the most source segments in one block
 * @param parity how many parity segments the sender can make for a block
 */
public record Fti(FecScheme scheme, long size, int segmentSize, int blockLength, int parity) {

  /** The last field holds the parity count, as in RFC 5740 figure 7 and NRL, also for id 5. */
  void put(ByteBuffer out) {
    out.putLong((long) (Norm.EXT_FTI << 8 | scheme.ftiWords) << 48 | size);
    switch (scheme) {
      case COMPACT_NO_CODE -> out.putInt(segmentSize).putInt(blockLength);
      case REED_SOLOMON -> out.putInt(segmentSize << 16 | blockLength << 8 | parity);
      case SMALL_BLOCK -> out.putInt(segmentSize).putInt(blockLength << 16 | parity);
    }
  }

  static Fti read(FecScheme scheme, ByteBuffer in, int at) {
    long size = in.getLong(at) & 0xFFFF_FFFF_FFFFL;
    return switch (scheme) {
      case COMPACT_NO_CODE -> new Fti(scheme, size, in.getChar(at + 10), in.getInt(at + 12), 0);
      case REED_SOLOMON ->
          new Fti(scheme, size, in.getChar(at + 8), in.get(at + 10) & 0xFF, in.get(at + 11) & 0xFF);
      case SMALL_BLOCK ->
          new Fti(scheme, size, in.getChar(at + 10), in.getChar(at + 12), in.getChar(at + 14));
    };
  }
}
