package io.fjm2.norm.net;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** A state machine as a transport's event loop sees it. */
public interface PacketHandler {
  /** Takes a datagram, which is valid only during the call. */
  void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs);

  /** Follows every batch of datagrams; returns when to be called again. */
  long poll();
}
