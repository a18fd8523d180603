package io.fjm2.store.journal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Path;

/** The calls on which durability rests. Tests override them to fill the disk or cut its power. */
public class Disk {
  private static final int SLICE_BYTES = 1 << 20;
  private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

  /** Writes in slices, since the JDK keeps a native buffer as large as the largest write. */
  public void write(FileChannel file, long position, byte[] bytes, int length) throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer slice = ByteBuffer.wrap(bytes, done, Math.min(SLICE_BYTES, length - done));
      done += file.write(slice, position + done);
    }
  }

  /** Returns once the file's content and length would survive a power cut. */
  public void sync(Path path, FileChannel file) throws IOException {
    file.force(false);
  }

  /** Returns once the folder's list of files would. Windows cannot open a folder to ask. */
  public void syncFolder(Path folder) throws IOException {
    if (!WINDOWS) {
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    }
  }

  public long usableBytes(FileStore volume) throws IOException {
    return volume.getUsableSpace();
  }

  /** Fills part of an array from a file that is known to be long enough. */
  public static void read(FileChannel file, long position, byte[] bytes, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer slice = ByteBuffer.wrap(bytes, done, Math.min(SLICE_BYTES, length - done));
      int count = file.read(slice, position + done);
      if (count < 0) {
        throw new EOFException("A file of the store ends early, at offset " + (position + done));
      }
      done += count;
    }
  }
}
