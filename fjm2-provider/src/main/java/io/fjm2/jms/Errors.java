package io.fjm2.jms;

import io.fjm2.bus.BusException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;

/** Builds the exceptions that more than one part of the provider throws. */
public final class Errors {
  private Errors() {}

  /** Records the cause both ways: JMS 1.1 programs read the link, and stack traces the cause. */
  public static <E extends JMSException> E causedBy(E failure, Exception cause) {
    failure.setLinkedException(cause);
    failure.initCause(cause);
    return failure;
  }

  public static JMSException from(BusException cause) {
    String text = cause.getMessage();
    String code = cause.reason().name();
    return causedBy(
        switch (cause.reason()) {
          case CLOSED -> new jakarta.jms.IllegalStateException(text, code);
          case TIMEOUT, LIMIT, TOO_LARGE -> new ResourceAllocationException(text, code);
          case TAKEN -> new InvalidClientIDException(text, code);
          case NOT_FOUND -> new InvalidDestinationException(text, code);
          default -> new JMSException(text, code);
        },
        cause);
  }

  public static JMSException illegalState(String text) {
    return new jakarta.jms.IllegalStateException(text);
  }

  /** Also sets the thread's interrupt flag again. */
  public static JMSException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return causedBy(new JMSException("The thread was interrupted.", "INTERRUPTED"), cause);
  }

  public static JMSException needsStore(String features) {
    return new JMSException(
        features
            + " need a store: add storeDir=DIR to one node's URL, or run `fjm2.jar store DIR`, and add durable=true to all others.",
        "NO_STORE");
  }
}
