/** Encrypts and authenticates datagrams with a shared key, and refuses replays. No I/O. */
package io.fjm2.norm.seal;
