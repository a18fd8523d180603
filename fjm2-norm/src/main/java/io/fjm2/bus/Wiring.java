package io.fjm2.bus;

import io.fjm2.bus.core.BusCore;
import io.fjm2.bus.core.CoreSettings;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.receiver.DatagramSink;
import org.jspecify.annotations.Nullable;

/** How a node reaches the others, and what polls it. */
interface Wiring extends DatagramSink {
  String name();

  Clock clock();

  /** Returns the settings that the sockets decide, with those of the key. */
  CoreSettings settings(NodeKey key, long originId, int pid);

  void start(BusCore core);

  /** See {@link io.fjm2.bus.core.CoreHost#setLoopback}; it matters only with multicast. */
  default void setLoopback(boolean needed) {}

  /** Joins or leaves one of the domain's groups above 0, where there are any. Does not block. */
  default void setJoined(int group, boolean joined) {}

  void wakeNode();

  /** Returns a lane's transmitter, started at first use; null if there is none to be had. */
  @Nullable Transmitter transmitter(int lane);

  void stop() throws InterruptedException;
}
