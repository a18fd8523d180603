/** Message selectors (JMS 3.8): their grammar, their evaluation, and an index over many of them. */
package io.fjm2.jms.selector;
