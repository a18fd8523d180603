package io.fjm2.race.worker;

import io.fjm2.race.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;

/** The packets that this host sends, and the memory taken since this part was made. */
final class Footprint implements Part {
  private static final Path PACKETS = Path.of("/sys/class/net/eth0/statistics/tx_packets");

  private final long offHeapBefore = OffHeap.bytes();
  private final long heapBefore = liveHeapBytes();

  Footprint() throws JMException {}

  static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Override
  public void report(Sample sample) {
    try {
      sample.put(Sample.HOST_PACKETS, Files.readString(PACKETS).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void weigh(Sample sample) throws JMException {
    sample
        .put(Sample.ADDED_HEAP_BYTES, sample.number(Sample.HEAP_BYTES) - heapBefore)
        .put(Sample.OFF_HEAP_BYTES, OffHeap.bytes() - offHeapBefore);
  }
}
