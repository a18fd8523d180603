/** NORM (RFC 5740) for use on its own: start at {@link io.fjm2.norm.NormSession}. */
package io.fjm2.norm;
