/**
 * Topics over NORM, with no broker and no knowledge of JMS. The ways in are {@link
 * io.fjm2.bus.Bus}, {@link io.fjm2.bus.Gateway} and {@link io.fjm2.bus.Monitor}; this package gives
 * the state machine in {@code core} its sockets, threads and blocking calls.
 */
package io.fjm2.bus;
