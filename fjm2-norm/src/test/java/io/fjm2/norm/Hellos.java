package io.fjm2.norm;

import io.fjm2.bus.wire.Control;
import io.fjm2.bus.wire.ControlCodec;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.wire.Norm;
import io.fjm2.norm.wire.PacketWriter;
import java.nio.ByteBuffer;

/** Makes the heartbeats of nodes that do not exist. */
final class Hellos {
  private Hellos() {}

  static ByteBuffer of(long origin, boolean asking) {
    ByteBuffer out = ByteBuffer.allocate(100);
    PacketWriter writer = new PacketWriter((int) (origin >>> 32) | 3, 1);
    writer.command(out, Norm.CMD_APPLICATION);
    writer.endHeader(out);
    ControlCodec.write(
        new Control(origin, 1, false, false, false, Terms.DEFAULT, new Control.Hello(asking)), out);
    return out.flip();
  }
}
