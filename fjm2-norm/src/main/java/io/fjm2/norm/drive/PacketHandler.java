package io.fjm2.norm.drive;

import io.fjm2.norm.wire.NormPacket;
import io.fjm2.norm.wire.Probe;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** A state machine as a transport's event loop sees it. */
public interface PacketHandler {
  /** Takes a datagram, which is valid only during the call. */
  void onDatagram(ByteBuffer datagram, InetSocketAddress from, long nowNs);

  /** Takes a doctor's question, which has been answered, or an answer to one. */
  default void onProbe(Probe probe, ByteBuffer datagram, InetSocketAddress from) {}

  /** Guesses whether the datagram that it was last given asked for a confirmation or gave one. */
  default boolean endsRound(ByteBuffer last) {
    return NormPacket.isFlushOrAck(last);
  }

  /** Follows every batch of datagrams; returns when to be called again. */
  long poll();
}
