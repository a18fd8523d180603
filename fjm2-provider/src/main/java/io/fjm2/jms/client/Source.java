package io.fjm2.jms.client;

import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.message.Envelope;
import io.fjm2.bus.message.Origin;
import io.fjm2.bus.message.Style;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a consumer's messages come from. For a topic, that is simply its subscription. */
class Source {
  /** An entry that stands for no message, and only makes a consumer come and look. */
  static final List<Envelope> BELL =
      List.of(new Envelope(new Origin(0, ""), "", Style.PLAIN, 0, 0, new byte[0], 0, null, 0));

  /** What the consumer waits on, in its session's inbox. */
  final Subscription subscription;

  Source(Subscription subscription) {
    this.subscription = subscription;
  }

  /** Returns the message that an entry of the subscription stands for, if it is still to be had. */
  @Nullable Envelope claim(Envelope entry) {
    return entry;
  }

  /** Fetches what is waiting elsewhere, before a receive gives up; returns whether it tried. */
  boolean catchUp() {
    return false;
  }

  /** Sees that a message can be delivered again until its session acknowledges it. */
  void keep(Envelope message, Unacknowledged unacknowledged) {
    unacknowledged.add(this, message);
  }

  /** Acknowledges the message last claimed, in a session that does so by itself. */
  void onConsumed() {
    // Nobody else has kept it.
  }

  /** Puts back the message last claimed, in such a session. */
  void giveBack(Envelope message, boolean counted) {
    giveBack(List.of(counted ? message.redelivered() : message));
  }

  /** Puts messages back at the front. */
  void giveBack(List<Envelope> messages) {
    subscription.requeue(messages);
  }

  /** Takes the message last claimed out of its consumers' way; returns whether it could. */
  boolean setAside(Fjm2Session session, Envelope message) {
    DeadLetters.publish(session, message);
    return true;
  }

  void close() {
    subscription.close();
  }

  /** Waits until others can have what this one held. */
  void awaitClosed() {
    // They can at once.
  }
}
