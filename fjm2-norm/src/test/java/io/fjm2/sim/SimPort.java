package io.fjm2.sim;

import io.fjm2.bus.core.Lane;
import io.fjm2.bus.core.Relay;
import io.fjm2.bus.core.RelayPort;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.drive.PacketHandler;
import java.util.List;

/** One port of a simulated gateway. */
public final class SimPort extends SimCoreHost {
  public final RelayPort port;
  private final List<Lane> lanes;

  SimPort(Simulator simulator, Terms terms, Relay relay, Relay.Side side, int partition) {
    super(simulator, terms);
    this.partition = partition;
    boolean lan = side == Relay.Side.LOCAL;
    port =
        relay.open(
            lan ? "LAN" : "link",
            side,
            settings(0, 0, lan),
            this,
            simulator.random.split(),
            counters);
    lanes = lanesOf(port.core);
    wake();
  }

  @Override
  protected PacketHandler handler() {
    return port.core;
  }

  @Override
  protected List<Lane> senders() {
    return lanes;
  }

  @Override
  protected void runApplication() {
    // A gateway has none.
  }
}
