/** The javax.jms build of FJM2 in the races, and the JMS driver for that API. */
package io.fjm2.race.javax;
