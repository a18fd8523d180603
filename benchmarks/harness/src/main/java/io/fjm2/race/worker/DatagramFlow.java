package io.fjm2.race.worker;

import io.fjm2.race.Sample;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.concurrent.atomic.AtomicLong;

/** The limit of pure Java: full, unreliable multicast datagrams, one to a call. */
final class DatagramFlow {
  private static final InetSocketAddress GROUP = new InetSocketAddress("239.255.72.1", 17200);
  private static final int SIZE = 1472;

  private DatagramFlow() {}

  static Part sink() throws IOException {
    DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET);
    channel.setOption(StandardSocketOptions.SO_RCVBUF, 4 << 20);
    channel.bind(new InetSocketAddress(GROUP.getPort()));
    channel.join(GROUP.getAddress(), NetworkInterface.getByName("eth0"));
    AtomicLong bytes = new AtomicLong();
    Part.spawn(
        "datagram-sink",
        () -> {
          ByteBuffer buffer = ByteBuffer.allocateDirect(SIZE);
          while (channel.receive(buffer.clear()) != null) {
            bytes.setRelease(bytes.getPlain() + buffer.position());
          }
        });
    return Part.reporting(sample -> sample.put(Sample.DATAGRAM_BYTES, bytes.get()));
  }

  static Part source() {
    return new Flood(
        ByteBuffer.allocateDirect(SIZE),
        () ->
            DatagramChannel.open(StandardProtocolFamily.INET)
                .setOption(StandardSocketOptions.IP_MULTICAST_LOOP, false)
                .connect(GROUP));
  }
}
