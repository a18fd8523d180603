/** FJM2 in the simulator, which is among the test sources of fjm2-norm. */
package io.fjm2.race.sim;
