/** What the runner, its workers and the contenders share. */
package io.fjm2.race;
