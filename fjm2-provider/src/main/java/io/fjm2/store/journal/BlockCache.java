package io.fjm2.store.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads from the journal in blocks, since a backlog's messages mostly lie side by side. */
final class BlockCache implements Closeable {
  private static final int BLOCK_BYTES = 32 << 10;
  private static final int BLOCKS = 251;
  private static final int MAX_OPEN_FILES = 32;

  private static final class Block {
    final byte[] bytes = new byte[BLOCK_BYTES];
    long location = -1;
    int length;
    boolean used;
  }

  private final @Nullable Block[] blocks = new Block[BLOCKS];
  private final Map<Segment, FileChannel> files = new LinkedHashMap<>(16, 0.75f, true);

  void read(Segment segment, int offset, byte[] target) throws IOException {
    if (offset + (long) target.length > segment.length) {
      throw segment.damage(offset, "a message runs past the end of the file");
    }
    if (target.length >= BLOCK_BYTES) {
      Disk.read(file(segment), offset, target, target.length);
      return;
    }
    for (int done = 0; done < target.length; ) {
      int within = (offset + done) % BLOCK_BYTES;
      int count = Math.min(target.length - done, BLOCK_BYTES - within);
      Block block = block(segment, offset + done - within, within + count);
      System.arraycopy(block.bytes, within, target, done, count);
      done += count;
    }
  }

  private Block block(Segment segment, int start, int needed) throws IOException {
    long location = segment.location(start);
    int slot = (int) (location / BLOCK_BYTES % BLOCKS);
    Block block = blocks[slot];
    if (block == null) {
      block = new Block();
      blocks[slot] = block;
    }
    if (block.location != location || block.length < needed) {
      block.location = location;
      block.length = Math.min(BLOCK_BYTES, segment.length - start);
      Disk.read(file(segment), start, block.bytes, block.length);
    }
    block.used = true;
    return block;
  }

  /** Drops the blocks that were not read since the last call: a slow flow needs only a few. */
  void trim() {
    for (int slot = 0; slot < BLOCKS; slot++) {
      Block block = blocks[slot];
      if (block != null && block.used) {
        block.used = false;
      } else {
        blocks[slot] = null;
      }
    }
  }

  private FileChannel file(Segment segment) throws IOException {
    FileChannel file = files.get(segment);
    if (file == null) {
      if (files.size() == MAX_OPEN_FILES) {
        forget(files.keySet().iterator().next());
      }
      file = FileChannel.open(segment.path);
      files.put(segment, file);
    }
    return file;
  }

  void forget(Segment segment) throws IOException {
    FileChannel file = files.remove(segment);
    if (file != null) {
      file.close();
    }
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files.values()) {
      file.close();
    }
  }
}
