/** Sockets, on NIO or on epoll, and the interface that they are opened on. */
package io.fjm2.norm.net;
