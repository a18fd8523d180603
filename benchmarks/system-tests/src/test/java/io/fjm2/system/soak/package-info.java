/**
 * The soak: three sites under faults. Every process writes a log, and a checker then holds what was
 * sent against what was delivered and reported.
 */
package io.fjm2.system.soak;
