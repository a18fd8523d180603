/**
 * The commands of fjm2.jar. {@code pub}, {@code sub} and {@code demo} use JMS; the others reach
 * below it.
 */
package io.fjm2.cli;
