/** What every FJM2 module and its users share: URLs, options, counters and loss events. */
package io.fjm2.api;
