package io.fjm2.bus;

import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.bus.wire.Terms;
import io.fjm2.norm.net.TransportSettings;

/**
 * The options that belong to a node rather than to a connection. URLs with equal keys share a node.
 *
 * @param transport its sockets
 * @param inVm whether it has none after all
 * @param gateway through which it joins a site; empty for none
 * @param maxMessageSize the largest message to accept
 * @param maxRate in bits per second
 * @param proactiveParity for every block
 * @param repairPercent of the allowed rate
 * @param terms what the whole domain must agree on
 */
record NodeKey(
    TransportSettings transport,
    boolean inVm,
    String gateway,
    int maxMessageSize,
    long maxRate,
    int proactiveParity,
    int repairPercent,
    Terms terms) {

  static NodeKey of(Fjm2Url given) {
    boolean inVm = given.reach() == Fjm2Url.Reach.VM;
    // Nodes without sockets cannot hear each other, so no option may keep them apart.
    Fjm2Url url = inVm ? Fjm2Url.parse("fjm2://vm:" + given.group().getPort()) : given;
    return new NodeKey(
        TransportSettings.of(url),
        inVm,
        url.get(Options.GATEWAY),
        url.get(Options.MAX_MESSAGE_SIZE),
        url.get(Options.MAX_RATE),
        url.get(Options.FEC),
        url.get(Options.REPAIR_SHARE),
        Terms.of(url));
  }

  NodeKey with(Terms others) {
    return new NodeKey(
        transport, inVm, gateway, maxMessageSize, maxRate, proactiveParity, repairPercent, others);
  }
}
