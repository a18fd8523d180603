package io.fjm2.jms;

/** Waiting in a close, which frameworks often call on a thread that they have just interrupted. */
public final class Waits {
  /** A wait that can be taken up again. */
  public interface Wait {
    void run() throws InterruptedException;
  }

  private Waits() {}

  /** Sees the wait through, and leaves the interrupt flag as it would have been. */
  public static void uninterruptibly(Wait wait) {
    boolean interrupted = false;
    for (boolean done = false; !done; ) {
      try {
        wait.run();
        done = true;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
