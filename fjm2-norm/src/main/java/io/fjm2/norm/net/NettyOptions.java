package io.fjm2.norm.net;

/** Netty's global options, which only a program that owns its JVM may set. */
public final class NettyOptions {
  private static final int FIRST_JDK_TO_WARN_OF_UNSAFE = 24;

  private NettyOptions() {}

  /** Must come before any use of Netty. */
  public static void apply() {
    if (Runtime.version().feature() >= FIRST_JDK_TO_WARN_OF_UNSAFE) {
      System.getProperties().putIfAbsent("io.netty.noUnsafe", "true");
    }
  }
}
