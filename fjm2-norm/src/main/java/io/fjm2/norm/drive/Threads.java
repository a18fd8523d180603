package io.fjm2.norm.drive;

import static java.util.Objects.requireNonNull;

import io.netty.util.concurrent.FastThreadLocalThread;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;

/** Makes FJM2's threads: daemons that keep no hold on the class loader of whoever started them. */
public final class Threads {
  private Threads() {}

  /** Reports a failure as if it had ended the current thread. */
  public static void crash(Throwable cause) {
    Thread.currentThread()
        .getUncaughtExceptionHandler()
        .uncaughtException(Thread.currentThread(), cause);
  }

  /**
   * Runs a task on a thread of its own and waits for it. Netty leaves thread-locals on the threads
   * that call it, and on an application's thread those would pin our class loader.
   */
  public static <T> T callApart(String name, Callable<T> task) throws IOException {
    CompletableFuture<T> result = new CompletableFuture<>();
    named(name, Thread.NORM_PRIORITY, (thread, error) -> result.completeExceptionally(error))
        .newThread(() -> {
          try {
            result.complete(task.call());
          } catch (Exception e) {
            result.completeExceptionally(e);
          }
        })
        .start();
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new IOException(
          cause instanceof IOException ? cause.getMessage() : cause.toString(), cause);
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // a hint; nothing depends on it
  public static ThreadFactory named(
      String name, int priority, Thread.UncaughtExceptionHandler onCrash) {
    return task -> {
      Thread thread = new FastThreadLocalThread(task, name);
      thread.setDaemon(true);
      thread.setPriority(priority);
      thread.setContextClassLoader(Threads.class.getClassLoader());
      thread.setUncaughtExceptionHandler(onCrash);
      return thread;
    };
  }
}
