/** Microbenchmarks. None opens a socket. */
package io.fjm2.jmh;
