/** The exceptions and waits that the provider's packages share. */
package io.fjm2.jms;
