package io.fjm2.norm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fjm2.api.Counters;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.message.Style;
import io.fjm2.bus.wire.RecordReader;
import io.fjm2.bus.wire.RecordWriter;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.NormPacket;
import io.fjm2.sim.Payloads;
import io.fjm2.sim.Simulator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Records, from the writer through a sender's segments to the reader. */
class RecordsTest {
  private static final List<byte[]> TOPICS =
      Stream.of("a", "prices.\u20ac", "x".repeat(255), "unwanted")
          .map(name -> name.getBytes(UTF_8))
          .toList();

  private static long awkward(SplittableRandom random, long usual) {
    return random.nextInt(4) > 0 ? usual : random.nextLong() >> random.nextInt(64);
  }

  /** Returns the payloads, stream header included, of all that a sender has queued. */
  static List<byte[]> drain(NormSender sender) {
    List<byte[]> segments = new ArrayList<>();
    Datagrams batch = new Datagrams(ByteBuffer.allocate(2 * Datagrams.MAX_BURST_BYTES));
    NormPacket packet = new NormPacket();
    while (sender.poll(batch, 0)) {
      for (int i = 0; i < batch.count(); i++) {
        if (packet.parse(batch.buffer().slice(batch.start(i), batch.length(i)), new Counters())
            && packet.type == Norm.DATA) {
          segments.add(new byte[packet.payloadLength]);
          packet.buffer.get(packet.payloadAt, segments.get(segments.size() - 1));
        }
      }
    }
    return segments;
  }

  static NormSender sender(int datagramSize) {
    return new NormSender(
        new SenderSettings(1, 1, FecScheme.SMALL_BLOCK, datagramSize, 0, 50, false, true, 0),
        new RateBudget(0, 1),
        0,
        new Counters());
  }

  private static RecordCollector read(List<byte[]> segments) {
    RecordCollector collector = new RecordCollector();
    RecordReader<String> reader = RecordReader.whole(collector, 1 << 20);
    for (byte[] segment : segments) {
      int start = ByteBuffer.wrap(segment).getChar(2);
      reader.read(segment, 8, segment.length - 8, start == 0 ? -1 : 7 + start);
    }
    assertThat(collector.invalid).isZero();
    return collector;
  }

  @Test
  void whatIsWrittenIsReadFromAnySegmentOn() {
    Simulator.forSeeds(
        300,
        simulator -> {
          SplittableRandom random = simulator.random;
          NormSender sender = sender(random.nextBoolean() ? 528 : 1472);
          RecordWriter writer = new RecordWriter(sender.stream());
          List<RecordCollector.Message> written = new ArrayList<>();
          Outgoing message = new Outgoing();
          byte[] topic = TOPICS.get(0);
          long sequence = 0;
          int largest = 1 << random.nextInt(13);
          for (int i = 0; i < 300; i++) {
            topic = random.nextInt(4) > 0 ? topic : TOPICS.get(random.nextInt(TOPICS.size()));
            sequence = awkward(random, sequence + 1);
            vary(message, largest, random);
            writer.message(topic, sequence, message, false);
            written.add(
                new RecordCollector.Message(
                    new String(topic, UTF_8),
                    sequence,
                    message.style,
                    message.id,
                    message.timestamp,
                    ByteBuffer.wrap(message.head),
                    ByteBuffer.wrap(message.body)));
            if (random.nextInt(20) == 0) {
              writer.tally(-1, Integer.MAX_VALUE, topic, -1, Long.MAX_VALUE);
            }
          }
          written.removeIf(one -> one.topic().equals("unwanted"));

          List<byte[]> segments = drain(sender);
          assertThat(read(segments).messages).isEqualTo(written);
          List<RecordCollector.Message> late =
              read(segments.subList(random.nextInt(segments.size()), segments.size())).messages;
          assertThat(late).isEqualTo(written.subList(written.size() - late.size(), written.size()));
        });
  }

  @Test
  void plainMessageCostsUnderFourBytesOfEnvelope() {
    NormSender sender = sender(1472);
    RecordWriter writer = new RecordWriter(sender.stream());
    Outgoing message = new Outgoing();
    message.body = new byte[100];
    message.bodyLength = 100;
    message.timestamp = 1_800_000_000_000L;
    for (message.id = 0; message.id < 1000; message.id++) {
      writer.message(TOPICS.get(1), message.id, message, false);
    }
    assertThat(drain(sender).stream().mapToInt(segment -> segment.length - 8).sum())
        .isBetween(102_000, 104_000);
  }

  private static void vary(Outgoing message, int largest, SplittableRandom random) {
    message.id = awkward(random, message.id + 1);
    message.timestamp = awkward(random, message.timestamp);
    if (random.nextInt(5) == 0) {
      message.style =
          new Style(
              random.nextInt(10),
              random.nextBoolean(),
              random.nextInt(128),
              awkward(random, 0) & Long.MAX_VALUE,
              awkward(random, 0) & Long.MAX_VALUE);
    }
    message.head = Payloads.of(message.id, random.nextInt(3) > 0 ? 0 : random.nextInt(largest));
    message.headLength = message.head.length;
    message.body = Payloads.of(message.id, random.nextInt(largest));
    message.bodyLength = message.body.length;
  }
}
