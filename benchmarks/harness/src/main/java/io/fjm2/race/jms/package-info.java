/** The one driver of every JMS provider in the races. */
package io.fjm2.race.jms;
