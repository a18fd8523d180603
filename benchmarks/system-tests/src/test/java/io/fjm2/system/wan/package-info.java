/** Gateways, in real processes on separate hosts. */
package io.fjm2.system.wan;
