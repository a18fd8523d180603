package io.fjm2.bus.wire;

/**
 * How far one of a publisher's topics had got, so that a subscriber can tell what it has missed.
 *
 * @param nextSequence or -1 if the publisher has forgotten, and the topic is a pattern
 * @param ageMs how long ago its last message was sent
 * @param lapseMs how long ago some node on the way last lacked an interest that it should have
 *     known; {@link #NO_LAPSE} if none did
 */
public record Tally(long nextSequence, long ageMs, long lapseMs) {
  public static final long NO_LAPSE = Long.MAX_VALUE;

  /** Returns this tally as it is after one more hop. */
  public Tally after(long hopLapseMs) {
    return new Tally(nextSequence, ageMs, Math.min(lapseMs, hopLapseMs));
  }
}
