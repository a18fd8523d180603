package io.fjm2.race.worker;

import io.fjm2.race.Sample;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** The packets that this host sends, and the memory taken since this part was made. */
final class Footprint implements Part {
  private static final Path PACKETS = Path.of("/sys/class/net/eth0/statistics/tx_packets");
  private static final Pattern OTHER = Pattern.compile("Other \\(reserved=\\d+, committed=(\\d+)");

  private final long offHeapBefore = offHeapBytes();
  private final long heapBefore = liveHeapBytes();

  Footprint() throws JMException {}

  static long liveHeapBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** Netty allocates past the JDK's direct pool, so only native memory tracking sees it all. */
  private static long offHeapBytes() throws JMException {
    Object summary =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmNativeMemory",
                new Object[] {new String[] {"summary", "scale=1"}},
                new String[] {String[].class.getName()});
    if (!summary.toString().contains("Total:")) {
      throw new IllegalStateException("No native memory summary: " + summary);
    }
    Matcher direct = OTHER.matcher(summary.toString());
    return (direct.find() ? Long.parseLong(direct.group(1)) : 0)
        + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("mapped"))
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum();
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
        .put(Sample.OFF_HEAP_BYTES, offHeapBytes() - offHeapBefore);
  }
}
