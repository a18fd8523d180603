/** The checks of {@code fjm2.jar doctor}: gathers evidence on the network, then judges it. */
package io.fjm2.cli.doctor;
