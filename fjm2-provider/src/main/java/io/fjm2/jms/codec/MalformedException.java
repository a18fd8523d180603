package io.fjm2.jms.codec;

/** Bytes that end too soon or hold something that no writer of ours produces. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public MalformedException(String what) {
    // No stack trace: a stream of bad messages must not slow the network thread.
    super(what, null, false, false);
  }
}
