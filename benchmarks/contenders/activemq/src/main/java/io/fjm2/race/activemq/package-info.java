/** ActiveMQ Classic in the races. */
package io.fjm2.race.activemq;
