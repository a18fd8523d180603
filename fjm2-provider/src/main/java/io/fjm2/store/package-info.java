/** The node that owns a durable domain's queues and subscriptions. See docs/store.md. */
package io.fjm2.store;
