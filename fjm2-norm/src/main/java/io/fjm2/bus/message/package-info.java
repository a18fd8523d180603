/** Messages and topic names as the bus sees them: a few routing fields around opaque bytes. */
package io.fjm2.bus.message;
