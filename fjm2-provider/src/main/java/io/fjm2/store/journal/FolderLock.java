package io.fjm2.store.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.fjm2.api.LogText;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second store out of a folder. POSIX drops a process's lock when it closes any descriptor
 * of the file, so a rival in the same JVM is stopped at {@code owner}, before it opens {@code
 * lock}.
 */
public final class FolderLock implements Closeable {
  /** Past the text, which Windows would otherwise not let anybody write. */
  private static final long BEYOND_TEXT = 1L << 30;

  private final FileChannel owner;
  private @Nullable FileChannel lock;

  private FolderLock(FileChannel owner) {
    this.owner = owner;
  }

  /** Takes the folder, or throws an exception that names the store that has it. */
  public static FolderLock acquire(Path folder) throws IOException {
    Path ownerFile = folder.resolve("owner");
    FolderLock held = new FolderLock(FileChannel.open(ownerFile, CREATE, READ, WRITE));
    try {
      if (!held.tryLock(folder)) {
        String name = LogText.printable(new String(Files.readAllBytes(ownerFile), UTF_8).strip());
        throw new IOException(
            "The folder "
                + folder
                + " is in use by "
                + (name.isEmpty() ? "a store that is starting" : "the store " + name)
                + ": stop that one, or use durable=true to be its client.");
      }
      return held;
    } catch (IOException e) {
      held.close();
      throw e;
    }
  }

  private boolean tryLock(Path folder) throws IOException {
    try {
      if (owner.tryLock(BEYOND_TEXT, 1, true) == null) {
        return false;
      }
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
    lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
    return lock.tryLock() != null;
  }

  /** Leaves the name by which a second store is told of this one. */
  public void sign(String name) throws IOException {
    byte[] text = (name + "\n").getBytes(UTF_8);
    owner.write(ByteBuffer.wrap(text), 0);
    owner.truncate(text.length);
  }

  @Override
  public void close() throws IOException {
    try (owner) {
      if (lock != null) {
        lock.close();
      }
    }
  }
}
