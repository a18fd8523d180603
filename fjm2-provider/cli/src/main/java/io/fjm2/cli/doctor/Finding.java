package io.fjm2.cli.doctor;

import io.fjm2.api.LogText;

/**
 * The result of one check.
 *
 * @param level how much it matters
 * @param subject what was checked
 * @param text what was found
 * @param remedy what to do; empty if nothing
 */
public record Finding(Level level, String subject, String text, String remedy) {
  /** How much a finding matters. */
  public enum Level {
    OK("ok"),
    /** The domain works, but could work better or could not be checked. */
    NOTE("note"),
    PROBLEM("PROBLEM");

    private final String label;

    Level(String label) {
      this.label = label;
    }
  }

  static Finding ok(String subject, String text) {
    return new Finding(Level.OK, subject, text, "");
  }

  static Finding note(String subject, String text, String remedy) {
    return new Finding(Level.NOTE, subject, text, remedy);
  }

  static Finding problem(String subject, String text, String remedy) {
    return new Finding(Level.PROBLEM, subject, text, remedy);
  }

  public boolean isProblem() {
    return level == Level.PROBLEM;
  }

  @Override
  public String toString() {
    return String.format("%-8s %-10s %s", level.label, subject, LogText.printable(text))
        + (remedy.isEmpty()
            ? ""
            : String.format("%n%20sRemedy: %s", "", LogText.printable(remedy)));
  }
}
