/** Topics and queues, and the bus addresses that stand for them. */
package io.fjm2.jms.destination;
