/** The simplified API of JMS 2.0, as a thin layer over the classic one. */
package io.fjm2.jms.context;
