/** The bus's two formats: records within a NORM stream, and control messages beside it. */
package io.fjm2.bus.wire;
