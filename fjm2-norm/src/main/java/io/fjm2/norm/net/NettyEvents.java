package io.fjm2.norm.net;

import io.netty.channel.Channel;

/**
 * Netty 4.2 leaves a listener with the Flight Recorder, which keeps Netty's class loader for the
 * life of the JVM (see its JfrEventRegistration). That leaks each old copy of a redeployed
 * application.
 */
final class NettyEvents {
  private NettyEvents() {}

  /** Must come before the first use of Netty. A value that the user has set stands. */
  static void disableIfUnloadable() {
    if (!ClassLoader.getSystemClassLoader().equals(Channel.class.getClassLoader())) {
      System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
    }
  }
}
