package io.fjm2.jms.client;

import io.fjm2.jms.Waits;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A thread that runs the application's listeners. They may stop, close and commit, which waits for
 * other listeners, so each thread shows whom it waits for.
 */
final class CallbackThread extends Thread {
  private volatile @Nullable Thread awaited;

  CallbackThread(Runnable work, String name, boolean daemon) {
    super(work, name);
    setDaemon(daemon);
  }

  /** Sees a wait for another thread through, on any thread. */
  static void await(Thread other, Waits.Wait wait) {
    setAwaited(other);
    try {
      Waits.uninterruptibly(wait);
    } finally {
      setAwaited(null);
    }
  }

  /** Says whether this is the current thread, or waits for it through any number of others. */
  boolean awaitsCaller() {
    Set<Thread> chain = new HashSet<>();
    Thread link = this;
    while (link instanceof CallbackThread next && chain.add(next)) {
      link = next.awaited;
    }
    return chain.contains(currentThread());
  }

  private static void setAwaited(@Nullable Thread other) {
    if (currentThread() instanceof CallbackThread caller) {
      caller.awaited = other;
    }
  }
}
