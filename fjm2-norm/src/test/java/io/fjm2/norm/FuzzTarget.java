package io.fjm2.norm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counters;
import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.FecScheme;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** What Jazzer calls: the first byte picks a parser, and the rest is cut into its inputs. */
public final class FuzzTarget {
  static final byte PACKETS = 0;
  static final byte RECORDS = 1;
  static final byte CONTROL = 2;

  private static final InetSocketAddress ADDRESS =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
  private static final Datagrams BATCH =
      new Datagrams(ByteBuffer.allocate(2 * Datagrams.MAX_BURST_BYTES));

  private FuzzTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    List<ByteBuffer> pieces = new ArrayList<>();
    for (int at = 1; at < input.length; at += 1 + (input[at] & 0xFF)) {
      pieces.add(
          ByteBuffer.wrap(
              Arrays.copyOfRange(
                  input, at + 1, Math.min(input.length, at + 1 + (input[at] & 0xFF)))));
    }
    switch (input.length == 0 ? PACKETS : input[0]) {
      case RECORDS -> records(pieces);
      case CONTROL -> pieces.forEach(FuzzTarget::control);
      default -> packets(pieces);
    }
  }

  /** Node 1 is sending a stream, so that feedback has something to ask for. */
  private static void packets(List<ByteBuffer> datagrams) {
    AtomicLong nowNs = new AtomicLong();
    Endpoint endpoint =
        new Endpoint(
            new SenderSettings(1, 1, FecScheme.SMALL_BLOCK, 128, 0, 50, true, true, 0),
            new ReceiverSettings(1, 1 << 20, 1 << 20, true),
            0,
            new Endpoint.Ports(nowNs::get, (datagram, to) -> {}, () -> {}, () -> {}),
            new SplittableRandom(1),
            new Counters());
    endpoint.tryWrite(new byte[4000]);
    for (int step = -10; step < datagrams.size(); step++) {
      if (step >= 0) {
        endpoint.onDatagram(datagrams.get(step), ADDRESS, nowNs.get());
      }
      nowNs.addAndGet(MILLISECONDS.toNanos(10));
      endpoint.poll();
      endpoint.source.poll(BATCH);
    }
  }

  private static void control(ByteBuffer payload) {
    Control message;
    try {
      message = ControlCodec.read(payload);
    } catch (IllegalArgumentException malformed) {
      return;
    }
    if (message != null
        && !(message.body() instanceof Control.Interest
            || message.body() instanceof Control.Status)) {
      ByteBuffer again = ByteBuffer.allocate(1000);
      ControlCodec.write(message, again);
      if (!message.equals(ControlCodec.read(again.flip()))) {
        throw new AssertionError("Changed in a round trip: " + message);
      }
    }
  }

  /** A segment's first byte says where its first record starts. */
  private static void records(List<ByteBuffer> segments) {
    read(segments, RecordReader.whole(new RecordCollector(), 1 << 20));
    read(segments, RecordReader.piecewise(new RecordCollector()));
  }

  private static void read(List<ByteBuffer> segments, RecordReader<String> reader) {
    for (ByteBuffer segment : segments) {
      int size = segment.remaining() - 1;
      if (size > 0) {
        int start = (segment.get(0) & 0xFF) % (size + 1);
        reader.read(segment.array(), 1, size, start == 0 ? -1 : start);
      }
    }
  }
}
