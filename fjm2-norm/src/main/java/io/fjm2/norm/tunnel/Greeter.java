package io.fjm2.norm.tunnel;

import io.fjm2.norm.seal.Greeting;
import io.fjm2.norm.seal.Seal;
import io.fjm2.norm.seal.Sealer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Sends a tunnel's greetings. Guarded by the tunnel's lock. */
final class Greeter {
  private final TunnelSettings settings;
  private final Sealer sealer;
  private final ByteBuffer out = ByteBuffer.allocate(TcpWay.MAX_FRAME_BYTES);

  Greeter(TunnelSettings settings, Seal seal) {
    this.settings = settings;
    sealer = new Sealer(seal);
  }

  /** Echoing the other end's last greeting proves to it that we are live. */
  void ask(Way way, @Nullable Greeting last, int dialer, int size, long nowNs) {
    sealer.greet(last, true, hail(dialer, nowNs, size).write(true), nowNs, out.clear());
    way.send(out.flip());
  }

  void answer(Way way, Greeting question, Hail asked, long nowNs) {
    sealer.greet(
        question,
        false,
        hail(asked.dialer(), asked.askedAtNs(), asked.size()).write(false),
        nowNs,
        out.clear());
    way.send(out.flip());
  }

  private Hail hail(int dialer, long askedAtNs, int size) {
    return new Hail(settings.site(), dialer, askedAtNs, size, settings.name());
  }
}
