package io.fjm2.norm.drive;

/** Nanoseconds since this object was made, as the state machines count time. */
public final class Clock {
  private final long originNs = System.nanoTime();

  public long nanoTime() {
    return System.nanoTime() - originNs;
  }
}
