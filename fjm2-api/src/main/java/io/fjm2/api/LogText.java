package io.fjm2.api;

import java.util.regex.Pattern;

/** Keeps text from users and from other nodes on one line, in logs and in error messages. */
public final class LogText {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private LogText() {}

  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }
}
