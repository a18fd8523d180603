package io.fjm2.jms.client;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.message.Envelope;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a session has delivered and may have to deliver again. It is locked because a close, and in
 * many programs an acknowledge, comes from another thread.
 */
final class Unacknowledged {
  private static final Logger LOG = LoggerFactory.getLogger(Unacknowledged.class);

  private record Delivered(Source source, Envelope message) {
    long size() {
      return message.footprint();
    }
  }

  private final int maxBytes;
  private final Counters counters;
  private Deque<Delivered> delivered = new ArrayDeque<>(1);
  private long bytes;
  private long forgotten;

  Unacknowledged(int maxBytes, Counters counters) {
    this.maxBytes = maxBytes;
    this.counters = counters;
  }

  synchronized void add(Source source, Envelope message) {
    Delivered latest = new Delivered(source, message);
    bytes += latest.size();
    while (bytes > maxBytes && !delivered.isEmpty()) {
      forgetOldest();
    }
    delivered.add(latest);
  }

  private void forgetOldest() {
    bytes -= delivered.remove().size();
    counters.increment(Counter.FORGOTTEN_UNACKNOWLEDGED);
    if (forgotten++ == 0) {
      LOG.warn(
          "A session has over {} bytes of unacknowledged messages, so the oldest can no longer be"
              + " redelivered: acknowledge or commit more often, or raise maxUnacknowledged.",
          maxBytes);
    }
  }

  synchronized void acknowledge() {
    if (!delivered.isEmpty()) {
      delivered = new ArrayDeque<>(Math.min(delivered.size(), 1024));
    }
    bytes = 0;
    forgotten = 0;
  }

  /** Gives the messages back to their sources, and returns how many were no longer kept. */
  long giveBack() {
    Map<Source, List<Envelope>> bySource = new LinkedHashMap<>();
    long missing;
    synchronized (this) {
      for (Delivered each : delivered) {
        bySource
            .computeIfAbsent(each.source(), source -> new ArrayList<>())
            .add(each.message().redelivered());
      }
      missing = forgotten;
      acknowledge();
    }
    bySource.forEach(Source::giveBack);
    return missing;
  }

  void redeliver() throws JMSException {
    long missing = giveBack();
    if (missing > 0) {
      throw new ResourceAllocationException(
          "The oldest "
              + missing
              + " unacknowledged messages cannot be redelivered, though the rest will be:"
              + " acknowledge or commit more often, or raise the option maxUnacknowledged.");
    }
  }
}
