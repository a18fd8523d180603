/** What the store holds: queues, their indexes, and the changes to them that it journals. */
package io.fjm2.store.queue;
