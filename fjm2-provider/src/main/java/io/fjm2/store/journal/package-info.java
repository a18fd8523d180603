/** The store's files: checksummed records in numbered segments. It knows nothing of messages. */
package io.fjm2.store.journal;
