/** How headers, properties and typed values lie in a message's bytes. Knows no JMS. */
package io.fjm2.jms.codec;
