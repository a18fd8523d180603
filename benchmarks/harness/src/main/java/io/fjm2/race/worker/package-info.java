/** The processes on the test hosts: they send, receive, check and count. */
package io.fjm2.race.worker;
