package io.fjm2.race.worker;

import io.fjm2.race.Client;
import io.fjm2.race.Sample;
import java.util.concurrent.atomic.AtomicLong;

/** Takes a second over each message. Most expire unseen, so there is no order to check. */
final class SlowSubscriber implements Part, Client.Receiver {
  private final AtomicLong received = new AtomicLong();

  @Override
  public void receive(byte[] body, int offset, int length) {
    received.incrementAndGet();
    try {
      Thread.sleep(1_000);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void report(Sample sample) {
    sample.put(Sample.SLOWLY_RECEIVED, received.get());
  }
}
