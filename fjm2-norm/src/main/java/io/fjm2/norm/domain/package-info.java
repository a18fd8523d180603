/** Who may talk to this node: the key, a unicast domain's members, and a doctor's probes. */
package io.fjm2.norm.domain;
