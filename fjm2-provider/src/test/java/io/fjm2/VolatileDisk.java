package io.fjm2;

import io.fjm2.store.journal.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** A disk that can lose its power, and then keeps only what was synced. */
final class VolatileDisk extends Disk {
  /** Taken by each sync, so that a test can hold syncs up. */
  final Semaphore gate = new Semaphore(1);

  private final Map<Object, byte[]> contents = new HashMap<>();
  private final Map<Path, Object> names = new HashMap<>();
  private volatile boolean powered = true;

  @Override
  public void sync(Path path, FileChannel file) throws IOException {
    gate.acquireUninterruptibly();
    gate.release();
    checkPowered();
    contents.put(identity(path), Files.readAllBytes(path));
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    checkPowered();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".journal")).toList()) {
        names.put(file, identity(file));
      }
    }
  }

  void cutPower() {
    powered = false;
  }

  /** Replaces the segments by what was synced of them. The store must have stopped. */
  void discardUnsynced(List<Path> segments) throws IOException {
    for (Path segment : segments) {
      Files.delete(segment);
    }
    for (Map.Entry<Path, Object> name : names.entrySet()) {
      Files.write(name.getKey(), contents.get(name.getValue()));
    }
  }

  private void checkPowered() throws IOException {
    if (!powered) {
      throw new IOException("the power is off");
    }
  }

  private static Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }
}
