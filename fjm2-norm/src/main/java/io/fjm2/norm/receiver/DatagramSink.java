package io.fjm2.norm.receiver;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Where a state machine puts a single datagram that should go at once. */
@FunctionalInterface
public interface DatagramSink {
  /** Takes the buffer's remaining bytes, for one node, or for the group if {@code to} is null. */
  void send(ByteBuffer datagram, @Nullable InetSocketAddress to);
}
