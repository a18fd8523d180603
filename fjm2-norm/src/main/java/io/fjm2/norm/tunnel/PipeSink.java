package io.fjm2.norm.tunnel;

import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.seal.Sealer;
import io.fjm2.norm.wire.Datagrams;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** Seals one thread's batches, and sends them down whichever pipe is current. */
public final class PipeSink implements BatchSink {
  private final Supplier<Pipe> pipe;
  private final Sealer sealer;

  public PipeSink(Supplier<Pipe> pipe) {
    this.pipe = pipe;
    sealer = new Sealer(pipe.get().tunnel().seal);
  }

  @Override
  public void send(Datagrams batch) {
    Pipe current = pipe.get();
    Datagrams spare = current.tunnel().spareBatches.poll();
    Datagrams sealed =
        spare != null
            ? spare
            : new Datagrams(ByteBuffer.allocateDirect(3 * Datagrams.MAX_BURST_BYTES));
    sealer.seal(batch, current.remote.run, sealed);
    current.remote.active.send(sealed);
    current.tunnel().spareBatches.add(sealed);
  }

  /** Sealing is too dear for a publishing thread to take on. */
  @Override
  public boolean canSegment() {
    return false;
  }
}
