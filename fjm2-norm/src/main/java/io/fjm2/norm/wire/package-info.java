/** The byte layout of NORM messages (RFC 5740, section 4): reusable readers and writers. */
package io.fjm2.norm.wire;
