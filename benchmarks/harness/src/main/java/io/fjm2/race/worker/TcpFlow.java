package io.fjm2.race.worker;

import io.fjm2.race.Hosts;
import io.fjm2.race.Sample;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicLong;

/** The two ends of a bulk TCP transfer to the first subscriber's host. */
final class TcpFlow {
  private static final InetSocketAddress SINK =
      new InetSocketAddress(Hosts.address(Hosts.FIRST_SUBSCRIBER), 5201);
  private static final int CHUNK = 64 << 10;

  private TcpFlow() {}

  static Part sink() throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open().bind(SINK);
    AtomicLong bytes = new AtomicLong();
    Part.spawn(
        "tcp-sink",
        () -> {
          SocketChannel channel = server.accept();
          ByteBuffer buffer = ByteBuffer.allocateDirect(CHUNK);
          while (channel.read(buffer.clear()) >= 0) {
            bytes.addAndGet(buffer.position());
          }
        });
    return Part.reporting(sample -> sample.put(Sample.TCP_BYTES, bytes.get()));
  }

  static Part source() {
    return new Flood(ByteBuffer.allocateDirect(CHUNK), () -> SocketChannel.open(SINK));
  }
}
