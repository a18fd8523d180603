package io.fjm2.norm.seal;

/**
 * An authentic greeting. One that echoes a recent greeting of ours proves that its sender is live,
 * which no recording can: so three greetings make two runs trust each other.
 *
 * @param run its sender
 * @param stamp the sender's clock, for an answer to echo
 * @param proven whether the sender has been shown to be live, now or earlier
 * @param asking whether the sender wants an answer
 * @param echoes whether it answers a recent greeting of ours
 */
public record Greeting(long run, long stamp, boolean proven, boolean asking, boolean echoes) {}
