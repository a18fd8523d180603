package io.fjm2.norm.drive;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.DefaultEventLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LoopTest {
  private final CompletableFuture<Throwable> crash = new CompletableFuture<>();
  private final Loop loop =
      new Loop(
          Threads.named("loop", Thread.NORM_PRIORITY, (thread, cause) -> crash.complete(cause)),
          DefaultEventLoop::new);

  @Test
  void endThatNobodyAskedForIsACrash() {
    loop.get().shutdownGracefully(0, 1, SECONDS);

    assertThat(crash).succeedsWithin(Duration.ofSeconds(10)).asString().contains("has ended");
  }

  @Test
  void stopIsNoCrash() throws Exception {
    Thread thread = loop.get().submit(Thread::currentThread).get();

    loop.stop();
    thread.join();

    assertThat(crash).isNotDone();
  }
}
