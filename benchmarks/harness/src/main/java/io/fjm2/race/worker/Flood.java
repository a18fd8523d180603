package io.fjm2.race.worker;

import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.Callable;

/** Writes one buffer to a channel again and again, until it is stopped. */
final class Flood implements Part {
  private final ByteBuffer buffer;
  private final Callable<WritableByteChannel> opener;
  private volatile boolean stopped;

  Flood(ByteBuffer buffer, Callable<WritableByteChannel> opener) {
    this.buffer = buffer;
    this.opener = opener;
  }

  @Override
  public void start() {
    Part.spawn("flood", this::run);
  }

  private void run() throws Exception {
    try (WritableByteChannel channel = opener.call()) {
      while (!stopped) {
        channel.write(buffer.clear());
      }
    }
  }

  @Override
  public void stop() {
    stopped = true;
  }
}
