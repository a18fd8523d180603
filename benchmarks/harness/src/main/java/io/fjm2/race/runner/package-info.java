/** The command: it plans trials, starts their networks and workers, and reports. */
package io.fjm2.race.runner;
