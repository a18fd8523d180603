package io.fjm2.norm.drive;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;

/**
 * One of Netty's event loops. An Error in Netty's own code ends a loop with only a line in the log,
 * so here an end that nobody asked for crashes the thread.
 */
public final class Loop {
  private final EventLoopGroup group;
  private volatile boolean stopping;

  /** Takes the maker of a group of one loop. */
  public Loop(ThreadFactory threads, Function<ThreadFactory, EventLoopGroup> newGroup) {
    group = newGroup.apply(task -> threads.newThread(() -> run(task)));
  }

  public EventLoop get() {
    return group.next();
  }

  /** Closes the loop's channels, and waits for it to end. */
  public void stop() {
    stopping = true;
    group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
  }

  private void run(Runnable loop) {
    loop.run();
    if (!stopping) {
      throw new IllegalStateException("Netty's event loop has ended, and Netty's log says why");
    }
  }
}
