package io.fjm2.race.runner;

/** Ends a trial, but not the race. Its message goes into the table. */
final class TrialFailure extends Exception {
  private static final long serialVersionUID = 1;

  TrialFailure(String message) {
    super(message);
  }
}
