package io.fjm2.jms.client;

import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a consumer's messages come from. For a topic, that is simply its subscription. */
class Source {
  /** What the consumer waits on, in its session's inbox. */
  final Subscription subscription;

  Source(Subscription subscription) {
    this.subscription = subscription;
  }

  /** Returns the message that an entry of the subscription stands for, if it is still to be had. */
  @Nullable Envelope claim(Envelope entry) {
    return entry;
  }

  /** Puts messages back at the front. */
  void giveBack(List<Envelope> messages) {
    subscription.requeue(messages);
  }

  void close() {
    subscription.close();
  }
}
