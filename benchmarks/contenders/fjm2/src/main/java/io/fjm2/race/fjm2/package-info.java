/** FJM2 in the races. */
package io.fjm2.race.fjm2;
