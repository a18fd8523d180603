package io.fjm2.jmh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fjm2.api.Counters;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.Piece;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.RecordSink;
import io.fjm2.bus.wire.RecordWriter;
import io.fjm2.bus.wire.Tally;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Messages into datagrams and back, with no receiver state or socket. An operation is a message.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CodecBenchmark.MESSAGES)
public class CodecBenchmark implements RecordSink<String> {
  static final int MESSAGES = 60;

  private static final byte[] TOPIC = "prices.usd".getBytes(UTF_8);

  @Param({"100", "1000"})
  public int size;

  private final Counters counters = new Counters();
  private final NormSender sender =
      new NormSender(
          new SenderSettings(1, 1, FecScheme.SMALL_BLOCK, 1472, 0, 50, false, true, 0),
          new RateBudget(0, 1),
          0,
          counters);
  private final RecordWriter writer = new RecordWriter(sender.stream());
  private final Datagrams batch =
      new Datagrams(ByteBuffer.allocateDirect(2 * Datagrams.MAX_BURST_BYTES));
  private final Outgoing message = new Outgoing();
  private final NormPacket packet = new NormPacket();
  private final byte[] segment = new byte[1472];
  private @Nullable RecordReader<String> reader;
  private byte[] lastPayload = {};
  private long decoded;

  @Setup
  public void checkTheRoundTrip() {
    message.body = new byte[size];
    message.bodyLength = size;
    new SplittableRandom(1).nextBytes(message.body);
    reader = RecordReader.whole(this, size);
    encode();
    if (!Arrays.equals(decode(), message.body) || decoded != MESSAGES) {
      throw new IllegalStateException("The messages did not come back");
    }
  }

  @Benchmark
  public boolean encode() {
    for (int i = 0; i < MESSAGES; i++) {
      writer.message(TOPIC, ++message.id, message, false);
    }
    return sender.poll(batch, 0);
  }

  @Benchmark
  public byte[] decode() {
    for (int i = 0; i < batch.count(); i++) {
      ByteBuffer datagram = batch.buffer().limit(batch.start(i + 1)).position(batch.start(i));
      if (packet.parse(datagram, counters) && packet.type == Norm.DATA) {
        datagram.get(packet.payloadAt, segment, 0, packet.payloadLength);
        int start = datagram.getChar(packet.payloadAt + 2);
        int header = Norm.STREAM_HEADER_BYTES;
        requireNonNull(reader)
            .read(
                segment,
                header,
                packet.payloadLength - header,
                start == 0 ? -1 : header + start - 1);
      }
    }
    return lastPayload;
  }

  @Override
  public String topic(byte[] data, int offset, int length) {
    return "";
  }

  @Override
  public boolean wants(String topic) {
    return true;
  }

  @Override
  public void onMessage(
      String topic,
      long sequence,
      Style style,
      long id,
      long timestamp,
      byte[] payload,
      int headLength,
      boolean inCommit) {
    lastPayload = payload;
    decoded++;
  }

  @Override
  public void onOversized(String topic, long sequence, boolean inCommit) {
    onInvalid();
  }

  @Override
  public void onCommitBoundary(boolean start) {
    onInvalid();
  }

  @Override
  public void onAdmit(int nodeId, int link, long version) {
    onInvalid();
  }

  @Override
  public boolean isForUs(int nodeId, int link) {
    return true;
  }

  @Override
  public void onTally(String topic, Tally tally) {
    onInvalid();
  }

  @Override
  public void onPiece(String topic, Piece piece) {
    onInvalid();
  }

  @Override
  public void onOrigin(long id, String name) {
    onInvalid();
  }

  @Override
  public void onDoubt(String pattern, boolean vanished) {
    onInvalid();
  }

  @Override
  public void onUnserved(String pattern) {
    onInvalid();
  }

  @Override
  public void onMark(long mark) {
    onInvalid();
  }

  @Override
  public void onInvalid() {
    throw new IllegalStateException("Only plain messages were written");
  }
}
