/** Sockets and threads: drives the state machines with Netty, on NIO or on epoll. */
package io.fjm2.norm.net;
