package io.fjm2.race;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What one worker knows at one instant: its answer to every {@link Command}. */
public final class Sample {
  /** Starts the line, to tell it from whatever else the JVM prints. */
  public static final String MARK = "@sample ";

  /** {@link System#nanoTime}, which all hosts of a test network share. */
  public static final String TIME_NS = "timeNs";

  public static final String CPU_MS = "cpuMs";
  public static final String COMPILING_MS = "compilingMs";
  public static final String HEAP_BYTES = "heapBytes";

  /** The first thing that went wrong, if anything has. */
  public static final String FAULT = "fault";

  /** Present until the worker has sent its last message. */
  public static final String SENDING = "sending";

  public static final String DATA_PACKETS = "dataPackets";
  public static final String REPAIR_PACKETS = "repairPackets";
  public static final String TCP_BYTES = "tcpBytes";
  public static final String DATAGRAM_BYTES = "datagramBytes";
  public static final String HOST_PACKETS = "hostPackets";
  public static final String OFF_HEAP_BYTES = "offHeapBytes";
  public static final String ADDED_HEAP_BYTES = "addedHeapBytes";
  public static final String CONNECTING_AT_NS = "connectingAtNs";
  public static final String LATER_CONNECTION_NS = "laterConnectionNs";
  public static final String SLOWLY_RECEIVED = "slowlyReceived";

  private final Map<String, String> values;

  public Sample() {
    this(new LinkedHashMap<>());
  }

  private Sample(Map<String, String> values) {
    this.values = values;
  }

  /** Reads what {@link #toString} wrote. */
  public static Sample parse(String line) {
    return new Sample(Pairs.parse(line.substring(MARK.length()), "\t"));
  }

  public static String sent(Topic topic) {
    return "sent." + topic;
  }

  public static String received(Topic topic) {
    return "received." + topic;
  }

  public static String receivedFrom(Topic topic, int publisher) {
    return received(topic) + "." + publisher;
  }

  public static String firstArrivalAtNs(Topic topic) {
    return "firstArrivalAtNs." + topic;
  }

  /** Names a percentile of the latencies since the sample before, in nanoseconds. */
  public static String latency(Topic topic, int percentile) {
    return "p" + percentile + "Ns." + topic;
  }

  public Sample put(String key, Object value) {
    values.put(key, value.toString().replaceAll("\\s+", " "));
    return this;
  }

  public Sample add(String key, long amount) {
    return put(key, number(key) + amount);
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  public Optional<String> text(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** Returns 0 for a key that is absent. */
  public long number(String key) {
    return Long.parseLong(values.getOrDefault(key, "0"));
  }

  @Override
  public String toString() {
    return MARK + Pairs.format(values, "\t");
  }
}
