/** The provider's implementation. Applications use it through the JMS interfaces alone. */
package io.fjm2.jms;
