package io.fjm2.norm.net;

/** Nanoseconds since this object was made, as the state machines count time. */
public final class Clock {
  private final long originNs = System.nanoTime();

  public long nanoTime() {
    return System.nanoTime() - originNs;
  }
}
