/** The entry point of the JMS provider: {@link io.fjm2.Fjm2ConnectionFactory}. */
package io.fjm2;
