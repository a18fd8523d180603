package io.fjm2.norm.wire;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The FEC encoding ids that we speak. Each lays out the payload id and the FTI in its own way. */
public enum FecScheme {
  /** Id 0, with no parity (RFC 5445, section 3). */
  COMPACT_NO_CODE(0, 16, 4, 4),
  /** Id 5, Reed-Solomon over GF(2^8) (RFC 5510, section 5); NRL's default. */
  REED_SOLOMON(5, 24, 4, 3),
  /** Id 129, the same code with a wider payload id (RFC 5445, section 5); our default. */
  SMALL_BLOCK(129, 32, 8, 4);

  final int id;
  final int payloadIdBytes;
  final int ftiWords;
  private final int blockBits;

  FecScheme(int id, int blockBits, int payloadIdBytes, int ftiWords) {
    this.id = id;
    this.blockBits = blockBits;
    this.payloadIdBytes = payloadIdBytes;
    this.ftiWords = ftiWords;
  }

  static @Nullable FecScheme withId(int id) {
    return switch (id) {
      case 0 -> COMPACT_NO_CODE;
      case 5 -> REED_SOLOMON;
      case 129 -> SMALL_BLOCK;
      default -> null;
    };
  }

  /** Returns how many block numbers there are before they wrap. */
  public long blockNumbers() {
    return 1L << blockBits;
  }

  /** Returns the block number nearest to {@code near} that is written as {@code onWire}. */
  public long unwrap(long onWire, long near) {
    int unused = Long.SIZE - blockBits;
    return near + (((onWire - near) << unused) >> unused);
  }

  long block(ByteBuffer in, int at) {
    return Integer.toUnsignedLong(in.getInt(at)) >>> (Integer.SIZE - blockBits);
  }

  int symbol(ByteBuffer in, int at) {
    return this == REED_SOLOMON ? in.get(at + 3) & 0xFF : in.getChar(at + payloadIdBytes - 2);
  }

  void putPayloadId(ByteBuffer out, long block, int blockLength, int symbol) {
    if (this == SMALL_BLOCK) {
      out.putInt((int) block).putInt(blockLength << 16 | symbol);
    } else {
      out.putInt((int) block << (Integer.SIZE - blockBits) | symbol);
    }
  }
}
