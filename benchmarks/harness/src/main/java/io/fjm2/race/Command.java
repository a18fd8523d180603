package io.fjm2.race;

/** What the runner says to a worker, one to a line. The end of the input ends the worker. */
public enum Command {
  SAMPLE,
  /** Collect garbage, and add the heap in use to the sample. */
  WEIGH,
  START,
  /** Stop sending, and go on receiving. */
  STOP
}
