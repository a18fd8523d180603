/** fjm2d: the command line and the life of a gateway process. */
package io.fjm2.tunnel;
