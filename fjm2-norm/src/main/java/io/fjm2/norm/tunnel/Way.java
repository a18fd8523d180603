package io.fjm2.norm.tunnel;

import io.fjm2.norm.net.Outlet;
import io.fjm2.norm.wire.Datagrams;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;

/** One way to another process, for datagrams that are sealed already. Safe for any thread. */
interface Way {
  InetSocketAddress address();

  /** Never waits: what cannot go is dropped. */
  void send(ByteBuffer datagram);

  void send(Datagrams batch);

  /**
   * A way by UDP.
   *
   * @param outlet of the tunnel's socket
   * @param address the other end, as seen from here
   */
  record Udp(Outlet outlet, InetSocketAddress address) implements Way {
    @Override
    public void send(ByteBuffer datagram) {
      outlet.send(datagram, address);
    }

    @Override
    public void send(Datagrams batch) {
      outlet.send(batch, address);
    }
  }
}
