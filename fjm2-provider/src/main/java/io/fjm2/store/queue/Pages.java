package io.fjm2.store.queue;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.fjm2.store.journal.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pages of all indexes within a bound on memory, by moving idle ones to a scratch file.
 * The file is never synced: every start rebuilds the indexes from the journal.
 */
final class Pages implements Closeable {
  static final int PAGE_LONGS = 256 * Index.WIDTH;

  private static final long MAX_RESIDENT_LONGS = (16 << 20) / Long.BYTES;
  private static final int PAGE_BYTES = PAGE_LONGS * Long.BYTES;

  /** A run of entries. The few fields that stay in memory spare most searches from loading it. */
  static final class Page {
    /** No key in it is lower, and none in the page before is as high. */
    long floor;

    /** The longs in use. */
    int used;

    /** No entry that is not with a consumer has an earlier time. */
    long wakeAt = Long.MAX_VALUE;

    /** False only if no entry is with a consumer. */
    boolean taken;

    private long @Nullable [] data;
    private int slot = -1;
    private boolean touched;
  }

  private final Path path;
  private final Disk disk;
  private final Set<Page> resident = new LinkedHashSet<>();
  private final BitSet slots = new BitSet();
  private final ByteBuffer transfer = ByteBuffer.allocate(PAGE_BYTES);
  private @Nullable FileChannel file;
  private long residentLongs;

  Pages(Path folder, Disk disk) {
    path = folder.resolve("index.tmp");
    this.disk = disk;
  }

  /** Returns a page's array, which is valid until another page is asked for. */
  long[] data(Page page) {
    page.touched = true;
    return page.data != null ? page.data : grow(page, page.used);
  }

  /** Returns a page's array, with room for so many longs. */
  long[] grow(Page page, int longs) {
    long[] old = page.data;
    if (old != null && old.length >= longs) {
      return old;
    }
    evictFor(page);
    long[] data = new long[Math.min(PAGE_LONGS, 4 * longs)];
    if (old != null) {
      System.arraycopy(old, 0, data, 0, page.used);
      residentLongs -= old.length;
    } else if (page.used > 0) {
      load(page, data);
    }
    page.data = data;
    resident.add(page);
    residentLongs += data.length;
    return data;
  }

  void free(Page page) {
    drop(page);
    if (page.slot >= 0) {
      slots.clear(page.slot);
    }
  }

  private void evictFor(Page wanted) {
    while (residentLongs > MAX_RESIDENT_LONGS) {
      Page eldest = resident.iterator().next();
      if (eldest.touched || eldest == wanted) {
        eldest.touched = false;
        resident.remove(eldest);
        resident.add(eldest);
      } else if (trySave(eldest)) {
        drop(eldest);
      } else {
        return;
      }
    }
  }

  /**
   * On a full disk the page stays in memory: sends are refused then, so the indexes stop growing.
   */
  private boolean trySave(Page page) {
    try {
      if (file == null) {
        file = FileChannel.open(path, CREATE, TRUNCATE_EXISTING, READ, WRITE, DELETE_ON_CLOSE);
      }
      if (page.slot < 0) {
        page.slot = slots.nextClearBit(0);
        slots.set(page.slot);
      }
      transfer.asLongBuffer().put(requireNonNull(page.data), 0, page.used);
      disk.write(file, (long) page.slot * PAGE_BYTES, transfer.array(), page.used * Long.BYTES);
      return true;
    } catch (IOException diskFull) {
      return false;
    }
  }

  private void load(Page page, long[] data) {
    try {
      Disk.read(
          requireNonNull(file),
          (long) page.slot * PAGE_BYTES,
          transfer.array(),
          page.used * Long.BYTES);
      transfer.asLongBuffer().get(data, 0, page.used);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void drop(Page page) {
    if (page.data != null) {
      residentLongs -= page.data.length;
      page.data = null;
      resident.remove(page);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
