/** The threads and the clock that drive the state machines. */
package io.fjm2.norm.drive;
