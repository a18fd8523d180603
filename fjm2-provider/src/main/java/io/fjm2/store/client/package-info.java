/** A connection's side of the store: its link, and its consumers' prefetching. */
package io.fjm2.store.client;
