/**
 * A bus node as a state machine: presence, interest, lanes and loss accounting. It is handed
 * packets and clocks and starts no thread, so the network runtime and the simulator drive the same
 * code. A {@link io.fjm2.bus.core.Relay} of several nodes, which share one lock, is a gateway.
 *
 * <p>One lock guards the node, and one each lane; the node's is taken first.
 */
package io.fjm2.bus.core;
