/** The commands of fjm2.jar. They use FJM2 as any program would, through JMS. */
package io.fjm2.cli;
