/** The six kinds of JMS message. A received one decodes each part only when it is asked for. */
package io.fjm2.jms.message;
