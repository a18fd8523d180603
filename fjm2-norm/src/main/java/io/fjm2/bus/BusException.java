package io.fjm2.bus;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and the remedy. */
public final class BusException extends Exception {
  private static final long serialVersionUID = 1;

  /** The kinds of failure. */
  public enum Reason {
    /** The node could not be started, or has failed. */
    UNAVAILABLE,
    CLOSED,
    /** A send found no room in time, and queued nothing. */
    TIMEOUT,
    TOO_LARGE,
    /** Some other stated limit was reached. */
    LIMIT,
    /** Another claimant holds the name. */
    TAKEN,
    /** A close went ahead though a subscriber had not confirmed everything. */
    UNCONFIRMED,
    /** Another node, such as the store, would not do what was asked. */
    REFUSED,
    /** What a request names does not exist. */
    NOT_FOUND,
    /** A request went out and had no answer in time, so it may yet take effect. */
    IN_DOUBT,
    /** The thread was interrupted; its flag is set again. */
    INTERRUPTED
  }

  private final Reason reason;

  public BusException(Reason reason, String message) {
    this(reason, message, null);
  }

  public BusException(Reason reason, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** Also sets the thread's interrupt flag again. */
  public static BusException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new BusException(Reason.INTERRUPTED, "Interrupted while waiting.", cause);
  }

  public Reason reason() {
    return reason;
  }
}
