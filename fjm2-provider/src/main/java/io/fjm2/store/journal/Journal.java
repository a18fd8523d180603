package io.fjm2.store.journal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.fjm2.jms.codec.ByteWriter;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An append-only log. Whatever is written to {@link #batch} between two calls of {@link #commit}
 * becomes one record, which survives a crash whole or not at all. For one thread at a time.
 */
public final class Journal implements Closeable {
  public static final int SEGMENT_BYTES = 16 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

  /** Kept free of new messages, for acknowledgements and for compaction. */
  private static final long MARGIN_BYTES = 2L * SEGMENT_BYTES;

  private static final int RESERVE_BYTES = 1 << 20;
  private static final int SMALL_RECORD_BYTES = 16 << 10;
  private static final int MAX_KEPT_BATCH_BYTES = 16 << 20;
  private static final byte[] ZEROS = new byte[256 << 10];

  private final Path folder;
  private final Disk disk;
  private final FileStore volume;

  /** Numbered without gaps, oldest first. */
  private final List<Segment> segments = new ArrayList<>();

  private final BlockCache cache = new BlockCache();
  private ByteWriter batch = emptyRecord();
  private @Nullable FileChannel file;
  private long store;
  private long bytes;
  private long rollAt = SEGMENT_BYTES;
  private long zeroedTo;
  private long usableBytes = -1;
  private boolean torn;
  private boolean failing;

  public Journal(Path folder, Disk disk) throws IOException {
    this.folder = folder;
    this.disk = disk;
    volume = Files.getFileStore(folder);
  }

  /** Reads and checks every record, and changes nothing. */
  public void replay(SegmentReader.Sink sink) throws IOException {
    List<Integer> numbers = numbersOf("journal");
    for (int newest : numbersOf("newest")) {
      if (numbers.isEmpty() || numbers.get(numbers.size() - 1) < newest) {
        throw missing(newest);
      }
    }
    for (int number : numbers) {
      if (!segments.isEmpty() && number != newest().number + 1) {
        throw missing(newest().number + 1);
      }
      Segment segment = new Segment(folder, number);
      try (SegmentReader reader = new SegmentReader(segment)) {
        checkFollows(segment, reader.header);
        segments.add(segment);
        while (reader.next(sink)) {
          segment.length = reader.position();
        }
        if (segments.size() == numbers.size()) {
          torn = reader.checkTail();
        } else {
          reader.checkAtEnd();
        }
      }
      bytes += segment.length;
    }
  }

  private List<Integer> numbersOf(String extension) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(path -> path.getFileName().toString())
          .filter(name -> name.matches("\\d{9}\\." + extension))
          .map(name -> Integer.valueOf(name.substring(0, name.indexOf('.'))))
          .sorted()
          .toList();
    }
  }

  /** Leaves an empty file named after the newest segment, whose loss nothing else would show. */
  private void markNewest() {
    try {
      List<Integer> older = numbersOf("newest");
      Files.createFile(Segment.file(folder, newest().number, "newest"));
      for (int number : older) {
        Files.delete(Segment.file(folder, number, "newest"));
      }
    } catch (IOException e) {
      LOG.warn("Cannot mark {} as the newest file ({}).", newest().path, e.getMessage());
    }
  }

  private void checkFollows(Segment segment, Segment.Header header) throws IOException {
    if (segments.isEmpty()) {
      store = header.store();
    } else if (header.store() != store) {
      throw segment.damage(0, "it belongs to another store");
    } else if (header.previousLength() != newest().length) {
      throw newest()
          .damage(newest().length, "it should be " + header.previousLength() + " bytes long");
    }
  }

  /**
   * Begins to write, after {@link #replay}.
   *
   * @param oldestNeeded the number of the first segment that must exist
   * @param checkpoint writes the first record of a new journal
   */
  public void open(int oldestNeeded, Consumer<ByteWriter> checkpoint) throws IOException {
    if (segments.isEmpty()) {
      store = new SecureRandom().nextLong() | 1;
      roll(checkpoint);
      disk.syncFolder(folder.resolve(".."));
      return;
    }
    if (oldest().number > oldestNeeded) {
      throw missing(oldestNeeded);
    }
    Segment last = newest();
    if (torn) {
      LOG.warn("{} ends in a torn record, and is cut back to offset {}.", last.path, last.length);
    }
    file = FileChannel.open(last.path, WRITE);
    // What a killed store wrote may be in the page cache only, and is about to be confirmed.
    trim();
    disk.syncFolder(folder);
    keepReserve();
  }

  private IOException missing(int number) {
    return new Segment(folder, number).damage(0, "the file is missing");
  }

  /** Returns the random id that the store has had since its first start. */
  public long storeId() {
    return store;
  }

  /** Returns the size of all segments. */
  public long bytes() {
    return bytes;
  }

  public Segment oldest() {
    return segments.get(0);
  }

  public Segment newest() {
    return segments.get(segments.size() - 1);
  }

  public Segment segmentAt(long location) {
    return segments.get(Segment.numberOf(location) - oldest().number);
  }

  /** Returns where to write. It is another object after a commit. */
  public ByteWriter batch() {
    return batch;
  }

  public int batchBytes() {
    return batch.length() - Segment.RECORD_HEADER_BYTES;
  }

  /** Returns where the next byte of the batch will lie. */
  public long nextLocation() {
    return newest().location(newest().length + batch.length());
  }

  /** Says whether the disk could take so many more bytes of new messages. */
  public boolean hasRoomFor(long count) throws IOException {
    return hasRoomToMove(count + MARGIN_BYTES);
  }

  /** Says whether it could take them if the margin is used as well. */
  public boolean hasRoomToMove(long count) throws IOException {
    if (usableBytes < 0) {
      usableBytes = disk.usableBytes(volume);
    }
    return count + batch.length() + RESERVE_BYTES <= usableBytes;
  }

  /** Makes the next question about room ask the disk again. */
  public void forgetRoom() {
    usableBytes = -1;
  }

  /** Frees the cache of what was not read since the last call. */
  public void trimCache() {
    cache.trim();
  }

  /** Fills an array from the journal or the batch. */
  public void read(long location, byte[] target) throws IOException {
    Segment segment = segmentAt(location);
    int offset = (int) location;
    if (segment == newest() && offset >= segment.length) {
      System.arraycopy(batch.array(), offset - segment.length, target, 0, target.length);
    } else {
      cache.read(segment, offset, target);
    }
  }

  /**
   * Makes the batch durable.
   *
   * @param checkpoint writes the first record of a segment, if a new one is due
   * @return false if the disk would not take it; the caller may try again
   * @throws IOException if it could not be synced, after which nothing is known of the file
   */
  public boolean commit(Consumer<ByteWriter> checkpoint) throws IOException {
    Segment segment = newest();
    segment.seal(store, segment.length, batch);
    if (!tryWrite(segment) && !(Files.deleteIfExists(reserve()) && tryWrite(segment))) {
      return false;
    }
    disk.sync(segment.path, requireNonNull(file));
    segment.length += batch.length();
    bytes += batch.length();
    batch = batch.array().length > MAX_KEPT_BATCH_BYTES ? emptyRecord() : emptied(batch);
    forgetRoom();
    if (segment.length >= rollAt && hasRoomToMove(0)) {
      roll(checkpoint);
    }
    return true;
  }

  private boolean tryWrite(Segment segment) {
    FileChannel target = requireNonNull(file);
    long end = (long) segment.length + batch.length();
    try {
      // A sync is much quicker if the file need not grow, which is worth it for small records.
      if (end > zeroedTo && batch.length() < SMALL_RECORD_BYTES && hasRoomFor(ZEROS.length)) {
        disk.write(target, end, ZEROS, ZEROS.length);
        zeroedTo = end + ZEROS.length;
      }
      disk.write(target, segment.length, batch.array(), batch.length());
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.error(
            "Cannot write {} ({}): free some space on its disk.", segment.path, e.getMessage());
      }
      failing = true;
      forgetRoom();
    }
    return !failing;
  }

  /** A segment gets its name only once its header and first record are on disk. */
  private void roll(Consumer<ByteWriter> checkpoint) throws IOException {
    boolean first = segments.isEmpty();
    Segment next = new Segment(folder, first ? 1 : newest().number + 1);
    ByteWriter record = emptyRecord();
    checkpoint.accept(record);
    next.seal(store, Segment.HEADER_BYTES, record);
    next.length = Segment.HEADER_BYTES + record.length();
    byte[] header = next.header(new Segment.Header(store, first ? 0 : newest().length));
    Path draft = folder.resolve("next.tmp");
    try (FileChannel fresh = FileChannel.open(draft, CREATE, TRUNCATE_EXISTING, WRITE)) {
      disk.write(fresh, 0, header, header.length);
      disk.write(fresh, header.length, record.array(), record.length());
      disk.sync(draft, fresh);
    } catch (IOException e) {
      if (first) {
        throw e;
      }
      LOG.warn("Cannot start {} ({}), so the last file grows on.", next.path, e.getMessage());
      return;
    }
    if (!first) {
      trim();
      requireNonNull(file).close();
    }
    Files.move(draft, next.path, StandardCopyOption.ATOMIC_MOVE);
    disk.syncFolder(folder);
    file = FileChannel.open(next.path, WRITE);
    segments.add(next);
    markNewest();
    bytes += next.length;
    rollAt = (long) next.length + SEGMENT_BYTES;
    zeroedTo = 0;
    keepReserve();
  }

  /** Cuts the newest segment back to its last record. */
  public void trim() throws IOException {
    requireNonNull(file).truncate(newest().length);
    disk.sync(newest().path, file);
    zeroedTo = 0;
  }

  /** Takes up space to give back if others fill the disk, so that consumers can still go on. */
  private void keepReserve() throws IOException {
    if (!Files.exists(reserve()) && hasRoomFor(RESERVE_BYTES)) {
      try (FileChannel spare = FileChannel.open(reserve(), CREATE, WRITE)) {
        disk.write(spare, 0, new byte[RESERVE_BYTES], RESERVE_BYTES);
      } catch (IOException e) {
        LOG.warn("Cannot write {} ({}).", reserve(), e.getMessage());
      }
    }
  }

  private Path reserve() {
    return folder.resolve("reserve");
  }

  public void deleteOldest() throws IOException {
    Segment segment = segments.remove(0);
    cache.forget(segment);
    Files.delete(segment.path);
    // One at a time, or a power cut could leave a gap.
    disk.syncFolder(folder);
    bytes -= segment.length;
    forgetRoom();
  }

  private static ByteWriter emptyRecord() {
    return emptied(new ByteWriter());
  }

  private static ByteWriter emptied(ByteWriter record) {
    record.clear();
    record.write(ZEROS, 0, Segment.RECORD_HEADER_BYTES);
    return record;
  }

  @Override
  public void close() throws IOException {
    try (cache) {
      if (file != null) {
        file.close();
      }
    }
  }
}
