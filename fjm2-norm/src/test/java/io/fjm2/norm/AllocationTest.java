package io.fjm2.norm;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.bus.wire.RecordWriter;
import io.fjm2.norm.receiver.NormReceiver;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.receiver.SenderSink;
import io.fjm2.norm.sender.NormSender;
import io.fjm2.norm.sender.RateBudget;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.FecScheme;
import io.fjm2.norm.wire.NormPacket;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** The engine in steady state, wired back to back because the simulator itself allocates. */
class AllocationTest {
  private final Counters counters = new Counters();
  private final InetSocketAddress address =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
  private final SplittableRandom random = new SplittableRandom(1);
  private final NormSender sender =
      new NormSender(
          new SenderSettings(1, 1, FecScheme.SMALL_BLOCK, 1472, 1, 50, false, true, 0),
          new RateBudget(0, 1),
          0,
          counters);
  private final RecordWriter records = new RecordWriter(sender.stream());
  private final NormPacket packet = new NormPacket();
  private final NormPacket feedback = new NormPacket();
  private final Datagrams batch = new Datagrams(ByteBuffer.allocate(2 * Datagrams.MAX_BURST_BYTES));
  private final Outgoing message = new Outgoing();
  private final byte[] topic = {'t'};
  private long nowNs;
  private long received;

  private final NormReceiver receiver =
      new NormReceiver(
          new ReceiverSettings(2, 8 << 20, 0, false),
          (id, instance) ->
              new SenderSink() {
                @Override
                public void onStreamData(byte[] data, int offset, int length, int messageStart) {
                  received++;
                }

                @Override
                public void onStreamBreak() {
                  throw new AssertionError("The stream broke");
                }
              },
          (datagram, to) -> {
            feedback.parse(datagram, counters);
            sender.onFeedback(feedback, nowNs);
          },
          random,
          counters);

  @Test
  void sendingReceivingAndRepairingAllocateNothingPerPacket() {
    sender.invite(2);
    message.body = new byte[100];
    message.bodyLength = 100;
    runUntil(400_000); // until the window, and so the pools, have stopped growing

    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    runUntil(600_000);
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    System.out.println(allocated + " bytes allocated for 200,000 packets; " + counters);
    assertThat(counters.get(Counter.REPAIRS_SENT)).isPositive();
    assertThat(counters.get(Counter.RECOVERED_SEGMENTS)).isPositive();
    assertThat(allocated).as("bytes for 200,000 packets").isLessThan(200_000);
  }

  private void runUntil(long segments) {
    while (received < segments) {
      long start = sender.stream().position();
      while (sender.hasRoom()) {
        records.message(topic, ++message.id, message, false);
      }
      sender.owe(sender.members(), start, sender.end());
      nowNs += 20_000;
      sender.poll(batch, nowNs);
      for (int i = 0; i < batch.count(); i++) {
        if (random.nextInt(50) > 0
            && packet.parse(
                batch.buffer().limit(batch.start(i + 1)).position(batch.start(i)), counters)) {
          receiver.onPacket(packet, address, nowNs);
        }
      }
      receiver.poll(nowNs);
    }
  }
}
