package io.fjm2.norm.domain;

import java.net.InetSocketAddress;

/** Hears what a transport deals with by itself, for a diagnosis. Called on its threads. */
public interface NetworkObserver {
  NetworkObserver NONE = new NetworkObserver() {};

  default void onKeyMismatch(InetSocketAddress from, KeyMismatch mismatch) {}

  /** A seed's name has no address. */
  default void onUnresolved(String name) {}

  /** A unicast domain's node is being called: a seed, or else one that a member knows. */
  default void onCall(InetSocketAddress address, boolean seed) {}
}
