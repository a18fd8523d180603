package io.fjm2.norm.tunnel;

import io.fjm2.norm.drive.PacketHandler;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.Sealer;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Carries datagrams of one size to and from one run of another process. It may lose or reorder
 * them, but none is forged or comes twice. Safe for any thread.
 */
public final class Pipe {
  final Remote remote;
  final AtomicBoolean woken = new AtomicBoolean(true);

  /** Null until attached, and again once detached. */
  volatile @Nullable PacketHandler handler;

  volatile boolean detached;

  /** Guarded by the tunnel's lock. */
  long dueNs;

  private final Tunnel tunnel;
  private final int datagramSize;
  private final Sealer sealer;
  private final ByteBuffer sealed = ByteBuffer.allocate(TcpWay.MAX_FRAME_BYTES);

  Pipe(Tunnel tunnel, Remote remote, int sealedSize) {
    this.tunnel = tunnel;
    this.remote = remote;
    datagramSize = sealedSize - Seal.OVERHEAD_BYTES;
    sealer = new Sealer(tunnel.seal);
  }

  public Tunnel tunnel() {
    return tunnel;
  }

  /** Returns the other end's id, which is new at each of its starts. */
  public long run() {
    return remote.run;
  }

  public String name() {
    return remote.name;
  }

  /** Says whether the other end is a gateway, rather than a client. */
  public boolean isSite() {
    return remote.site;
  }

  public InetSocketAddress address() {
    return remote.active.address();
  }

  public boolean isTcp() {
    return remote.active instanceof TcpWay;
  }

  public long roundTripNs() {
    return remote.roundTripNs;
  }

  /** Returns the longest datagram that it takes. */
  public int datagramSize() {
    return datagramSize;
  }

  /** Sets who gets what arrives, and is polled until {@link #detach}, even once this has closed. */
  public void attach(PacketHandler receiver) {
    handler = receiver;
    wake();
  }

  public void detach() {
    handler = null;
    detached = true;
  }

  /** Has the handler polled soon. */
  public void wake() {
    woken.set(true);
    tunnel.wake();
  }

  public synchronized void send(ByteBuffer datagram) {
    sealer.seal(datagram, remote.run, sealed.clear());
    remote.active.send(sealed.flip());
  }

  @Override
  public String toString() {
    return name() + " (" + NetUtil.toSocketAddressString(address()) + ")";
  }
}
