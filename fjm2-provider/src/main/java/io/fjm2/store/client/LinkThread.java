package io.fjm2.store.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fjm2.api.Counter;
import io.fjm2.bus.BusException;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.message.Envelope;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.MalformedException;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Greeting;
import io.fjm2.store.wire.Outcomes;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.StoredMessage;

/** A link's own thread: it hears the store and keeps the link's timers, under the link's lock. */
final class LinkThread {
  private static final long TICK_NS = MILLISECONDS.toNanos(25);
  private static final long CONGESTED_POLL_NS = MICROSECONDS.toNanos(250);

  private final Link link;
  private final Inbox inbox;
  private final Tether tether;
  private final Unconfirmed unconfirmed;
  private long beatAtNs = System.nanoTime();

  LinkThread(Link link, Inbox inbox) {
    this.link = link;
    this.inbox = inbox;
    tether = link.tether;
    unconfirmed = link.unconfirmed;
  }

  void start() throws BusException {
    link.bus
        .subscribe(Protocol.clientTopic(tether.link), inbox, null, "a link to the store")
        .setHandler(this::onMessage);
    inbox.setPaused(false);
    Thread thread = new Thread(this::run, "fjm2-store-link");
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      long tickAtNs = System.nanoTime();
      while (!link.isClosed()) {
        long waitNs;
        synchronized (link) {
          long nowNs = System.nanoTime();
          if (nowNs - tickAtNs >= 0) {
            tickAtNs = nowNs + TICK_NS;
            tick(nowNs);
          }
          waitNs = tether.flush() ? tickAtNs - nowNs : CONGESTED_POLL_NS;
        }
        inbox.dispatch(waitNs);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      synchronized (link) {
        link.fail(
            new BusException(
                BusException.Reason.UNAVAILABLE,
                "The link to the store failed (" + e + "): connect again.",
                e));
      }
    }
  }

  private void tick(long nowNs) {
    tether.poll(nowNs, !unconfirmed.isEmpty() || !link.calls.isEmpty());
    unconfirmed.giveUp(nowNs, false);
    unconfirmed.reportLosses();
    link.flushAcknowledgements();
    if (nowNs - beatAtNs >= 0) {
      beatAtNs = nowNs + Protocol.BEAT_NS;
      if (!tether.isCongested()) {
        beat();
      }
      link.feeds.values().forEach(Feed::giveBackSurplus);
    }
  }

  private void beat() {
    tether.tell(Protocol.HEARD, unconfirmed.heard(), out -> {});
  }

  private void onMessage(Envelope message) {
    synchronized (link) {
      try {
        if (!link.isClosed()) {
          read(message);
        }
      } catch (MalformedException e) {
        link.bus.counters().increment(Counter.INVALID_RECORDS);
        tether.cut();
      } catch (BusException e) {
        link.fail(e);
      }
      link.notifyAll();
    }
  }

  private void read(Envelope message) throws BusException {
    Channel channel = tether.channel;
    if (Greeting.isOne(message)) {
      if (tether.onWelcome(Greeting.read(message))) {
        resume(requireNonNull(tether.channel));
      }
    } else if (channel != null && channel.token == Channel.tokenOf(message)) {
      long nowNs = System.nanoTime(); // once, or a pause between two readings would go unseen
      if (tether.hasLapsed(nowNs)) {
        link.feeds.values().forEach(Feed::startAfresh); // this and what follows may be old
      }
      tether.onHeard(nowNs);
      link.storeClockLeadMs = message.timestamp() - System.currentTimeMillis();
      ByteReader events = channel.receive(message);
      while (events != null && events.remaining() > 0) {
        onEvent(events.readByte(), events);
      }
    }
  }

  /** Acknowledgements go first, so that their messages are not delivered again. */
  private void resume(Channel channel) {
    link.calls.onChannelBroken();
    unconfirmed.resendOn(channel);
    link.flushAcknowledgements();
    link.feeds.values().forEach(Feed::reopen);
    beat();
  }

  private void onEvent(int type, ByteReader in) {
    switch (type) {
      case Protocol.CONFIRM -> unconfirmed.onOutcomes(Outcomes.read(in));
      case Protocol.ANSWER -> link.calls.onAnswer(in);
      case Protocol.DELIVER -> {
        Feed feed = link.feeds.get(in.readNumber());
        long generation = in.readNumber();
        long key = in.readLong();
        int redeliveries = in.readSize();
        StoredMessage message = StoredMessage.read(in);
        if (feed != null) {
          feed.onDelivery(generation, key, message, redeliveries);
        }
      }
      case Protocol.STOPPING -> tether.cut();
      default -> throw new MalformedException("it is an unknown event");
    }
  }
}
