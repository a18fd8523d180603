package io.fjm2.bus;

/** A hold on a name that is unique among reachable nodes. */
public interface Claim extends AutoCloseable {
  /** Frees the name, and waits briefly until the other nodes know. */
  @Override
  void close();
}
