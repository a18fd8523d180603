package io.fjm2.race.worker;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Netty allocates past the JDK's direct pool, so only native memory tracking sees all buffers. */
public final class OffHeap {
  /** What the JVM must be started with. */
  public static final String JVM_FLAG = "-XX:NativeMemoryTracking=summary";

  private static final Pattern OTHER = Pattern.compile("Other \\(reserved=\\d+, committed=(\\d+)");

  private OffHeap() {}

  public static long bytes() throws JMException {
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
}
