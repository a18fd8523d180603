package io.fjm2.race;

/** The topics that carry traffic. */
public enum Topic {
  DATA,
  URGENT,
  REPLY
}
