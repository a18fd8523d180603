/**
 * Delivery within a node: from a topic to the bounded backlog of each subscription, and from there
 * to the application's threads. The node's lock is always taken before an inbox's.
 */
package io.fjm2.bus.inbox;
