package io.fjm2.norm.receiver;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.norm.wire.Fti;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormDataMessage;
import java.util.Arrays;

/** Takes an object's source segments in order: passes a stream on, or collects a data object. */
sealed interface ObjectContent {
  /** Returns whether the object goes on after this segment. */
  boolean accept(NormDataMessage segment);

  /** Some segments will never come. */
  void onBreak();

  void free();

  /** A stream, whose segments go straight to the sink. */
  final class Stream implements ObjectContent {
    private final SenderSink sink;
    private final Counters counters;

    Stream(SenderSink sink, Counters counters) {
      this.sink = sink;
      this.counters = counters;
    }

    /** Checks the stream header against the bytes that are there. */
    static boolean isSound(NormDataMessage segment) {
      int length = segment.streamDataLength();
      return segment.length >= Norm.STREAM_HEADER_BYTES + length
          && (length == 0 || segment.streamMessageStart() <= length);
    }

    @Override
    public boolean accept(NormDataMessage segment) {
      int length = segment.streamDataLength();
      int start = segment.streamMessageStart();
      if (!isSound(segment)) { // rebuilt from false parity
        counters.increment(Counter.INVALID_DATAGRAMS);
        sink.onStreamBreak();
      } else if (length > 0) {
        int offset = Norm.STREAM_HEADER_BYTES;
        sink.onStreamData(segment.payload, offset, length, start == 0 ? -1 : offset + start - 1);
      } else if (start == 0) { // NORM_STREAM_END; other control codes are skipped
        sink.onStreamEnd();
        return false;
      }
      return true;
    }

    @Override
    public void onBreak() {
      sink.onStreamBreak();
    }

    @Override
    public void free() {}
  }

  /** A data object. Its array grows with what arrives, never with what a packet claims. */
  final class Data implements ObjectContent {
    private final ReceiverContext context;
    private final Fti fti;
    private byte[] bytes = new byte[0];
    private int length;

    Data(ReceiverContext context, Fti fti) {
      this.context = context;
      this.fti = fti;
    }

    byte[] bytes() {
      return bytes;
    }

    @Override
    public boolean accept(NormDataMessage segment) {
      int count = (int) Math.min(fti.segmentSize(), fti.size() - length);
      if (length + count > bytes.length) {
        int capacity = (int) Math.min(fti.size(), 2L * (length + count));
        context.otherBytes += capacity - bytes.length;
        bytes = Arrays.copyOf(bytes, capacity);
      }
      System.arraycopy(segment.padded(count), 0, bytes, length, count);
      length += count;
      return length < fti.size();
    }

    @Override
    public void onBreak() {
      throw new IllegalStateException("A data object is given up whole, never skipped in");
    }

    @Override
    public void free() {
      context.otherBytes -= bytes.length;
    }
  }
}
