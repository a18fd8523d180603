package io.fjm2.admin;

import org.jspecify.annotations.Nullable;

/** Ends a request with an error, whose message the caller is given as plain text. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  /** The refusals that are counted and logged. */
  enum Reason {
    WRONG_TOKEN(401),
    WRONG_PASSWORD(401),
    THROTTLED_LOGIN(429),
    CROSS_SITE_REQUEST(403),
    OVERSIZED_REQUEST(413),
    MALFORMED_REQUEST(400),
    SURPLUS_DAEMON(503);

    private final int status;

    Reason(int status) {
      this.status = status;
    }
  }

  private final int status;
  private final @Nullable Reason reason;

  Refusal(Reason reason, String message) {
    super(message, null, false, false);
    this.status = reason.status;
    this.reason = reason;
  }

  /** For what is no sign of trouble, such as a wrong path. */
  Refusal(int status, String message) {
    super(message, null, false, false);
    this.status = status;
    this.reason = null;
  }

  static Refusal notFound() {
    return new Refusal(404, "There is nothing at this path.");
  }

  int status() {
    return status;
  }

  @Nullable Reason reason() {
    return reason;
  }
}
