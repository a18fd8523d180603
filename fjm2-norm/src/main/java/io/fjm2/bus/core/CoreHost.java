package io.fjm2.bus.core;

import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.norm.receiver.DatagramSink;
import java.net.InetAddress;
import java.util.Set;

/** What a {@link BusCore} needs from whoever drives it. Called under locks: none may block. */
public interface CoreHost extends DatagramSink {
  /** Returns nanoseconds since some moment before the node started. */
  long nanoTime();

  long wallClockMs();

  /** Says whether a peer at this address hears us only if our multicast loops back. */
  boolean isThisHost(InetAddress address);

  /** Whether any peer is on this host has changed. */
  void setLoopback(boolean needed);

  /** This node must hear one of the domain's groups above 0, or need no longer. */
  void setJoined(int group, boolean joined);

  /**
   * At a gateway, {@link RelayPort#isLinked} has changed; if to false, by a goodbye or else by
   * silence.
   */
  default void onLinked(boolean linked, boolean goodbye) {}

  /** {@link BusCore#poll} should be called soon. */
  void wakeNode();

  /** {@link Lane#poll} should be called soon. */
  void wakeLane(int lane);

  /** The same, called with no lock held by a sending thread, which may do the work itself. */
  default void driveLane(int lane) {
    wakeLane(lane);
  }

  /** A whole burst is waiting, which the calling thread may send. No lock is held. */
  default void helpLane(int lane) {}

  /** Something that a caller may be waiting for has changed. */
  void onProgress();

  void onLoss(LossEvent event, Set<LossListener> affected);

  /** Reports a trouble that an operator should know of; {@code kind} groups repeats. */
  void warn(String kind, String text);

  /** The node cannot go on. */
  void onFault(String text);
}
