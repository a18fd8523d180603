package io.fjm2.norm;

import io.fjm2.norm.receiver.NormReceiver;
import io.fjm2.norm.receiver.SenderSink;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns what senders send into events, and knows when its reader has fallen too far behind. */
final class EventQueue implements NormReceiver.SinkFactory {
  private static final long MAX_BYTES = 16 << 20;
  private static final long EVENT_OVERHEAD_BYTES = 64;

  private final ArrayDeque<NormEvent> events = new ArrayDeque<>();
  private long bytes;

  boolean isFull() {
    return bytes >= MAX_BYTES;
  }

  boolean isEmpty() {
    return events.isEmpty();
  }

  @Nullable NormEvent poll() {
    NormEvent event = events.pollFirst();
    bytes -= event == null ? 0 : sizeOf(event);
    return event;
  }

  @Override
  public SenderSink open(int senderId, int instanceId) {
    return new Sink(senderId);
  }

  private static long sizeOf(NormEvent event) {
    if (event instanceof NormEvent.DataObject object) {
      return EVENT_OVERHEAD_BYTES
          + object.data().length
          + (object.info() == null ? 0 : object.info().length);
    }
    return EVENT_OVERHEAD_BYTES
        + (event instanceof NormEvent.StreamData stream ? stream.data().length : 0);
  }

  private final class Sink implements SenderSink {
    private final int sender;
    private boolean inMessage;
    private boolean delivered;

    Sink(int sender) {
      this.sender = sender;
    }

    @Override
    public void onStreamData(byte[] data, int offset, int length, int messageStart) {
      int from = inMessage ? offset : messageStart;
      if (from >= 0) {
        inMessage = true;
        add(new NormEvent.StreamData(sender, Arrays.copyOfRange(data, from, offset + length)));
      }
    }

    @Override
    public void onStreamBreak() {
      inMessage = false;
      add(new NormEvent.StreamBreak(sender));
    }

    @Override
    public void onStreamEnd() {
      add(new NormEvent.StreamEnd(sender));
    }

    @Override
    public void onObject(byte[] data, byte @Nullable [] info) {
      add(new NormEvent.DataObject(sender, data, info));
    }

    @Override
    public void onObjectsLost(int count) {
      add(new NormEvent.ObjectsLost(sender, count));
    }

    @Override
    public void onGone(boolean complete) {
      if (delivered) { // so that invented senders come and go unseen
        add(new NormEvent.SenderGone(sender, complete));
      }
    }

    @Override
    public boolean mayAnswer() {
      return !isFull();
    }

    private void add(NormEvent event) {
      delivered = true;
      events.addLast(event);
      bytes += sizeOf(event);
    }
  }
}
