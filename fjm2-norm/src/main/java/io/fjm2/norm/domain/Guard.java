package io.fjm2.norm.domain;

import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.receiver.DatagramSink;

/** What stands next to the sockets: it seals what leaves and checks what arrives, given a key. */
public interface Guard {
  /** Returns how much to put in a datagram that may be this long when it leaves. */
  int roomIn(int bytes);

  /** Returns where single datagrams go, from any thread. */
  DatagramSink datagrams();

  /** Returns the way into {@code out} for one thread at a time. */
  BatchSink batches(BatchSink out);

  /** Returns the handler of datagrams that came by a group, or else of those that did not. */
  PacketHandler before(PacketHandler next, boolean byGroup);
}
