/**
 * Topics over NORM, with no broker and no knowledge of JMS. {@link io.fjm2.bus.Bus} is the way in;
 * this package gives the state machine in {@code core} its sockets, threads and blocking calls.
 */
package io.fjm2.bus;
