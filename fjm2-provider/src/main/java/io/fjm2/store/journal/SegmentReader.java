package io.fjm2.store.journal;

import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.MalformedException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Reads a segment's records in order, and checks them. */
public final class SegmentReader implements Closeable {
  /** Takes the body of a record. */
  public interface Sink {
    /**
     * May throw {@link MalformedException}.
     *
     * @param location where position 0 of the reader lies in the journal
     */
    void onRecord(ByteReader body, long location) throws IOException;
  }

  private static final int SEARCH_BYTES = 1 << 20;

  final Segment.Header header;

  private final Segment segment;
  private final FileChannel file;
  private final long fileLength;
  private final ByteBuffer recordHeader = ByteBuffer.allocate(Segment.RECORD_HEADER_BYTES);
  private byte[] body = {};
  private int position = Segment.HEADER_BYTES;

  public SegmentReader(Segment segment) throws IOException {
    this.segment = segment;
    file = FileChannel.open(segment.path);
    try {
      fileLength = file.size();
      header = segment.readHeader(file);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** Returns the end of the last record read. */
  public int position() {
    return position;
  }

  /** Passes on the next record; returns false if no whole one starts here. */
  public boolean next(Sink sink) throws IOException {
    int length = readAt(position);
    if (length < 0) {
      return false;
    }
    int start = position + Segment.RECORD_HEADER_BYTES;
    try {
      sink.onRecord(new ByteReader(body, 0, length), segment.location(start));
    } catch (MalformedException e) {
      throw segment.damage(position, "a record cannot be read, as " + e.getMessage());
    }
    position = start + length;
    return true;
  }

  /** Throws unless all of the file has been read. */
  void checkAtEnd() throws IOException {
    if (position != fileLength) {
      throw badRecord();
    }
  }

  /**
   * Checks that the rest of the file is what a crash can leave. Only one record is ever unsynced,
   * so a whole one after a bad one means damage. Returns whether the rest is more than zeros.
   */
  boolean checkTail() throws IOException {
    if (position == Segment.HEADER_BYTES) {
      throw badRecord(); // the first record is synced before the file gets its name
    }
    boolean written = false;
    byte[] window = new byte[SEARCH_BYTES];
    int candidate = 0;
    for (long at = position; at < fileLength; at += SEARCH_BYTES) {
      int count = (int) Math.min(SEARCH_BYTES, fileLength - at);
      Disk.read(file, at, window, count);
      for (int i = 0; i < count; i++) {
        written |= window[i] != 0;
        candidate = candidate << Byte.SIZE | (window[i] & 0xff);
        long start = at + i + 1 - Integer.BYTES;
        if (start > position && fits(start, candidate) && isRecord(start, window, i - 3, count)) {
          throw badRecord();
        }
      }
    }
    return written;
  }

  /** Tests the header in the window where it can, which spares a read for most candidates. */
  private boolean isRecord(long start, byte[] window, int index, int count) throws IOException {
    boolean inWindow = index >= 0 && index + Segment.RECORD_HEADER_BYTES <= count;
    return (!inWindow || isHeader(start, ByteBuffer.wrap(window), index)) && readAt(start) >= 0;
  }

  /** Returns the length of the body that it has read, or -1. */
  private int readAt(long start) throws IOException {
    if (!fits(start, 1)) {
      return -1;
    }
    Disk.read(file, start, recordHeader.array(), Segment.RECORD_HEADER_BYTES);
    int length = recordHeader.getInt(0);
    if (!fits(start, length) || !isHeader(start, recordHeader, 0)) {
      return -1;
    }
    if (body.length < length) {
      body = new byte[length];
    }
    Disk.read(file, start + Segment.RECORD_HEADER_BYTES, body, length);
    return Segment.checksum(body, 0, length) == recordHeader.getInt(4) ? length : -1;
  }

  private boolean fits(long start, int length) {
    return length > 0 && start + Segment.RECORD_HEADER_BYTES + length <= fileLength;
  }

  private boolean isHeader(long start, ByteBuffer bytes, int index) {
    return bytes.getInt(index + 8)
        == segment.headerSum(
            header.store(), (int) start, bytes.getInt(index), bytes.getInt(index + 4));
  }

  /** Returns the error for a record that is not whole, at the current position. */
  public IOException badRecord() {
    return segment.damage(position, "the record there does not match its checksum");
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
