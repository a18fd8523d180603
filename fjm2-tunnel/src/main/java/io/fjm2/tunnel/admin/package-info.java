/** The daemon's side of the admin: registration, the list of peers, and the operator's orders. */
package io.fjm2.tunnel.admin;
