/**
 * The NORM receiver as a state machine: it is handed packets, the time and a random source, and
 * gives data in order and feedback to send. It has no socket, clock or lock of its own.
 */
package io.fjm2.norm.receiver;
