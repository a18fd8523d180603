/** JORAM in the races. */
package io.fjm2.race.joram;
