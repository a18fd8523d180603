package io.fjm2.cli.doctor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.bus.wire.Terms;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** What is known of the paths to one node or doctor. */
final class Contact {
  /** One that was heard for less has come or gone, and its silences prove nothing. */
  private static final long STEADY_NS = MILLISECONDS.toNanos(700);

  final InetSocketAddress address;
  boolean multicastIn;
  boolean multicastOut;
  boolean unicastIn;
  boolean unicastOut;

  /** The longest probe that it has answered at full length. */
  int longestProbe;

  /** The settings that it wants the domain to share. */
  @Nullable Terms terms;

  private final long firstHeardNs = System.nanoTime();
  private long lastHeardNs = firstHeardNs;

  Contact(InetSocketAddress address) {
    this.address = address;
  }

  void onHeard() {
    lastHeardNs = System.nanoTime();
  }

  boolean isSteady() {
    return lastHeardNs - firstHeardNs >= STEADY_NS;
  }
}
