package io.fjm2.store.wire;

import io.fjm2.bus.Publisher;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.codec.MalformedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One end of an ordered stream of units, carried in numbered bus messages. It never blocks and
 * never repairs: after a gap, the two ends make a new channel. For one thread at a time.
 */
public final class Channel {
  /** All frames take one lane, which keeps them in order. */
  static final int PRIORITY = 4;

  /** Marked persistent, which keeps an inbox awake between units that come back to back. */
  private static final Style LAST = new Style(PRIORITY, true, 0, 0, 0);

  private static final Style MORE = new Style(PRIORITY, false, 1, 0, 0);
  private static final int MAX_FRAME_BYTES = 256 << 10;

  public final long token;

  private final Publisher publisher;
  private final String topic;
  private final int frameBytes;
  private final long maxUnitBytes;
  private final Outgoing frame = new Outgoing();
  private final ArrayDeque<byte[]> outbox = new ArrayDeque<>();
  private int sentOfFirst;
  private long expected;
  private @Nullable ByteWriter partial;
  private boolean truncated;

  /**
   * Makes one end.
   *
   * @param maxMessageSize the lower of the two nodes' limits
   * @param maxUnitBytes how much of a received unit to keep
   */
  public Channel(
      Publisher publisher, String topic, long token, int maxMessageSize, long maxUnitBytes) {
    this.publisher = publisher;
    this.topic = topic;
    this.token = token;
    this.maxUnitBytes = maxUnitBytes;
    frameBytes = Math.min(MAX_FRAME_BYTES, maxMessageSize - Long.BYTES);
    frame.head = ByteBuffer.allocate(Long.BYTES).putLong(token).array();
    frame.headLength = Long.BYTES;
  }

  /** Returns the token of a frame's channel; may throw {@link MalformedException}. */
  public static long tokenOf(Envelope frame) {
    return new ByteReader(frame.payload(), 0, frame.headLength()).readLong();
  }

  /** Queues a unit, which must not change afterwards, for {@link #flush}. */
  public void add(byte[] unit) {
    outbox.add(unit);
  }

  public boolean isFlushed() {
    return outbox.isEmpty();
  }

  /** Sends as much as the bus has room for; returns whether that was all. */
  public boolean flush() {
    for (byte[] unit = outbox.peek(); unit != null; unit = outbox.peek()) {
      boolean last = unit.length - sentOfFirst <= frameBytes;
      frame.style = last ? LAST : MORE;
      frame.timestamp = System.currentTimeMillis();
      frame.body = unit;
      frame.bodyOffset = sentOfFirst;
      frame.bodyLength = last ? unit.length - sentOfFirst : frameBytes;
      boolean sent = publisher.offer(topic, frame);
      frame.body = frame.head;
      if (!sent) {
        return false;
      }
      frame.id++;
      sentOfFirst = last ? 0 : sentOfFirst + frameBytes;
      if (last) {
        outbox.remove();
      }
    }
    return true;
  }

  /**
   * Takes the next frame, and returns the unit that it completes, if any.
   *
   * @throws MalformedException if frames are missing before it
   */
  public @Nullable ByteReader receive(Envelope next) {
    if (next.id() != expected++) {
      throw new MalformedException("frames are missing");
    }
    byte[] bytes = next.payload();
    boolean last = next.style().kind() == LAST.kind();
    ByteWriter unit = partial;
    if (unit == null) {
      truncated = false;
      if (last) {
        return new ByteReader(bytes, next.headLength(), bytes.length);
      }
      unit = new ByteWriter();
    }
    int count = bytes.length - next.headLength();
    truncated |= (long) unit.length() + count > maxUnitBytes;
    if (!truncated) {
      unit.write(bytes, next.headLength(), count);
    }
    partial = last ? null : unit;
    return last ? new ByteReader(unit.array(), 0, unit.length()) : null;
  }

  /** Says whether the last unit received was over the limit, and has only its start. */
  public boolean wasTruncated() {
    return truncated;
  }
}
