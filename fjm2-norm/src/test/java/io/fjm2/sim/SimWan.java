package io.fjm2.sim;

import io.fjm2.bus.core.Relay;
import io.fjm2.bus.wire.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sites, numbered from 0, with a gateway each and a link between every two. */
public final class SimWan {
  /** What a gateway with a 64 MiB heap allows itself. */
  public static final long MEMORY_BYTES = (64 << 20) / 3;

  /** Every port that there has been. */
  public final List<SimPort> ports = new ArrayList<>();

  private final Simulator simulator;
  private final Terms terms;
  private final Consumer<Link> shapeLink;

  /** By site: its LAN port at its own index, and its link to each other site at that site's. */
  private final SimPort[][] gateways;

  private final Relay[] relays;

  public SimWan(Simulator simulator, int sites, Terms terms, Consumer<Link> shapeLink) {
    this.simulator = simulator;
    this.terms = terms;
    this.shapeLink = shapeLink;
    gateways = new SimPort[sites][sites];
    relays = new Relay[sites];
    IntStream.range(0, sites).forEach(this::start);
  }

  /** Adds a node to a site's LAN. */
  public SimNode node(int site) {
    SimNode node = new SimNode(simulator, 0, 0, terms);
    node.partition = site;
    return node;
  }

  /** Returns a site's port towards another site, or with the same site twice, its LAN port. */
  public SimPort port(int site, int towards) {
    return gateways[site][towards];
  }

  public Relay relay(int site) {
    return relays[site];
  }

  public SimWan awaitLinks() {
    simulator.runUntil(
        () ->
            IntStream.range(0, gateways.length)
                .allMatch(a ->
                    IntStream.range(0, gateways.length)
                        .allMatch(b -> a == b || port(a, b).port.isLinked())),
        Duration.ofSeconds(5));
    return this;
  }

  /** Cuts a site off from the WAN for a time. */
  public void cut(int site, Duration time) {
    for (int other = 0; other < gateways.length; other++) {
      SimPort port = gateways[site][other];
      int partition = linkPartition(site, other);
      if (other != site && port.partition == partition) {
        port.partition = -port.address.getPort();
        simulator.after(time.toNanos(), () -> port.partition = partition);
      }
    }
  }

  public void kill(int site) {
    Stream.of(gateways[site]).forEach(SimHost::kill);
  }

  /** Starts a site's gateway afresh. The others keep their ports, and find a new node at them. */
  public void start(int site) {
    relays[site] = new Relay(MEMORY_BYTES);
    for (int other = 0; other < gateways.length; other++) {
      boolean lan = other == site;
      SimPort port =
          new SimPort(
              simulator,
              terms,
              relays[site],
              lan ? Relay.Side.LOCAL : Relay.Side.SITE,
              lan ? site : linkPartition(site, other));
      if (!lan) {
        shapeLink.accept(port.link);
      }
      gateways[site][other] = port;
      ports.add(port);
    }
  }

  private static int linkPartition(int a, int b) {
    return 1000 * (1 + Math.min(a, b)) + Math.max(a, b);
  }
}
