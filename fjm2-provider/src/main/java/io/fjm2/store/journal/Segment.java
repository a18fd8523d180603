package io.fjm2.store.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fjm2.jms.codec.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.CRC32C;

/** One file of the journal, and its format: a header, then records. See docs/store.md. */
public final class Segment {
  static final int HEADER_BYTES = 36;
  static final int RECORD_HEADER_BYTES = 12;

  private static final long MAGIC = ByteBuffer.wrap("FJM2JRNL".getBytes(UTF_8)).getLong();
  private static final int VERSION = 1;

  record Header(long store, long previousLength) {}

  public final int number;
  public final Path path;

  /** The bytes of messages in it that are still wanted. The journal's user keeps the count. */
  public long heldBytes;

  /** The end of its last whole record. */
  int length;

  Segment(Path folder, int number) {
    this.number = number;
    path = file(folder, number, "journal");
  }

  static Path file(Path folder, int number, String extension) {
    return folder.resolve(String.format(Locale.ROOT, "%09d.%s", number, extension));
  }

  /** Returns the one number that says where a byte of this segment lies in the journal. */
  long location(int offset) {
    return (long) number << Integer.SIZE | offset;
  }

  static int numberOf(long location) {
    return (int) (location >>> Integer.SIZE);
  }

  byte[] header(Header fields) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES).putLong(MAGIC).putInt(VERSION);
    out.putLong(fields.store()).putInt(number).putLong(fields.previousLength());
    return out.putInt(checksum(out.array(), 0, out.position())).array();
  }

  Header readHeader(FileChannel file) throws IOException {
    ByteBuffer in = ByteBuffer.allocate(HEADER_BYTES);
    Disk.read(file, 0, in.array(), (int) Math.min(HEADER_BYTES, file.size()));
    if (in.getLong() != MAGIC) {
      throw damage(0, "it does not start as a journal does");
    }
    int version = in.getInt();
    if (version != VERSION) {
      throw new IOException(
          path
              + " has format version "
              + version
              + " at offset "
              + Long.BYTES
              + ", and this FJM2 knows only version "
              + VERSION
              + ". Nothing was changed: use the FJM2 that wrote it.");
    }
    long store = in.getLong();
    int statedNumber = in.getInt();
    long previousLength = in.getLong();
    if (checksum(in.array(), 0, in.position()) != in.getInt() || statedNumber != number) {
      throw damage(0, "its header does not match its checksum or its name");
    }
    return new Header(store, previousLength);
  }

  /** Fills in the header of a record that is to lie at an offset. */
  void seal(long store, int offset, ByteWriter record) {
    int bodyLength = record.length() - RECORD_HEADER_BYTES;
    int bodySum = checksum(record.array(), RECORD_HEADER_BYTES, bodyLength);
    record.setInt(0, bodyLength);
    record.setInt(4, bodySum);
    record.setInt(8, headerSum(store, offset, bodyLength, bodySum));
  }

  /**
   * Covers the record's place too, so that no copy of a record, as in a message, passes for one.
   */
  int headerSum(long store, int offset, int bodyLength, int bodySum) {
    ByteBuffer covered = ByteBuffer.allocate(24).putLong(store).putLong(location(offset));
    return checksum(covered.putInt(bodyLength).putInt(bodySum).array(), 0, covered.capacity());
  }

  static int checksum(byte[] bytes, int start, int count) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, start, count);
    return (int) sum.getValue();
  }

  IOException damage(long offset, String what) {
    return new IOException(
        path
            + " is damaged at offset "
            + offset
            + ": "
            + what
            + ". Nothing was changed: restore the folder from a backup, or move it away to start empty.");
  }
}
