/** Sealed datagram pipes between two processes, over UDP or else TCP, through NAT. */
package io.fjm2.norm.tunnel;
