/** What the store and its clients say to each other, and the values that its journal shares. */
package io.fjm2.store.wire;
