/** The Reed-Solomon erasure code of FEC ids 5 and 129. */
package io.fjm2.norm.fec;
