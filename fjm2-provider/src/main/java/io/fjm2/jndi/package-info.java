/** Finding factories and destinations through JNDI, with or without a container. */
package io.fjm2.jndi;
