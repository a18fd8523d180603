package io.fjm2.norm.wire;

/**
 * Maps an object's segments, numbered from 0, to FEC blocks (RFC 5052, section 9.1): first the long
 * blocks, then those that are one segment shorter.
 *
 * @param segments how many there are; {@link Long#MAX_VALUE} for a stream
 * @param longBlocks how many blocks are long
 * @param longLength the segments in a long block
 */
public record Partition(long segments, long longBlocks, int longLength) {

  public static Partition ofStream(Fti fti) {
    return new Partition(Long.MAX_VALUE, Long.MAX_VALUE / fti.blockLength(), fti.blockLength());
  }

  public static Partition ofData(Fti fti) {
    long segments = divideUp(fti.size(), fti.segmentSize());
    long blocks = Math.max(1, divideUp(segments, fti.blockLength()));
    int longLength = (int) Math.max(1, divideUp(segments, blocks));
    return new Partition(segments, segments - (longLength - 1) * blocks, longLength);
  }

  public boolean isStream() {
    return segments == Long.MAX_VALUE;
  }

  public long start(long block) {
    return block * longLength - Math.max(0, block - longBlocks);
  }

  public int length(long block) {
    return block < longBlocks ? longLength : longLength - 1;
  }

  public long blockOf(long segment) {
    long beyondLong = segment - longBlocks * longLength;
    return beyondLong < 0
        ? segment / longLength
        : longBlocks + beyondLong / Math.max(1, longLength - 1);
  }

  private static long divideUp(long dividend, long divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
