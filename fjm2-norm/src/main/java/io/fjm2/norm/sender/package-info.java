/**
 * The NORM sender as a state machine: it is handed data, feedback and the time, and fills batches
 * of datagrams. It has no socket, clock or lock of its own.
 */
package io.fjm2.norm.sender;
