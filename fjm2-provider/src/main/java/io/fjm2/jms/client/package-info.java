/** The classic JMS API, from connection to producer and consumer, on top of the bus. */
package io.fjm2.jms.client;
