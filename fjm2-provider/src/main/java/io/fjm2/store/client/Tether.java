package io.fjm2.store.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.LogText;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.store.wire.Channel;
import io.fjm2.store.wire.Greeting;
import io.fjm2.store.wire.Protocol;
import java.security.SecureRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the store, notices when it is gone, and keeps a channel to the same store. Guarded by the
 * link's lock.
 */
final class Tether {
  private static final Logger LOG = LoggerFactory.getLogger(Tether.class);

  /** Silence after which a link asks who the store is: with a request out, and without. */
  private static final long BUSY_SILENCE_NS = MILLISECONDS.toNanos(200);

  private static final long IDLE_SILENCE_NS = 2 * Protocol.BEAT_NS + BUSY_SILENCE_NS;

  /** Silence after which the store counts as away. */
  private static final long AWAY_NS = SECONDS.toNanos(2);

  /** Half the silence after which the store gives a consumer's messages to others. */
  private static final long LEASE_NS = SECONDS.toNanos(5);

  private static final long HELLO_INTERVAL_NS = MILLISECONDS.toNanos(100);
  private static final long MAX_UNIT_BYTES = Integer.MAX_VALUE - 16;

  final long link = new SecureRandom().nextLong();

  @Nullable Channel channel;

  private final Publisher publisher;
  private final int maxMessageSize;
  private final String clientId;
  private final Runnable onCongested;
  private long attempt;
  private long store;
  private long heardAtNs = System.nanoTime();
  private long busySinceNs;
  private long helloAtNs = heardAtNs;
  private boolean congested;
  private boolean busy;
  private boolean saidAway;

  /** {@code onCongested} asks for calls of {@link #flush}. */
  Tether(Publisher publisher, int maxMessageSize, String clientId, Runnable onCongested) {
    this.onCongested = onCongested;
    this.publisher = publisher;
    this.maxMessageSize = maxMessageSize;
    this.clientId = clientId;
  }

  boolean isInTouch() {
    return channel != null && !isAway();
  }

  boolean isAway() {
    return System.nanoTime() - heardAtNs > AWAY_NS;
  }

  /** Says whether the store has been silent for so long that others may have had our messages. */
  boolean hasLapsed(long nowNs) {
    return nowNs - heardAtNs > LEASE_NS;
  }

  void onHeard(long nowNs) {
    heardAtNs = nowNs;
  }

  /** Gives up the channel, which has missed something or whose store is stopping. */
  void cut() {
    channel = null;
    attempt++;
  }

  /** Sends a request that ends with its channel. Each starts with a number. */
  void tell(int type, long number, Consumer<ByteWriter> body) {
    ByteWriter out = new ByteWriter();
    out.writeByte(type);
    out.writeNumber(number);
    body.accept(out);
    send(out.toArray());
  }

  /** Does nothing while there is no channel. */
  void send(byte[] unit) {
    if (channel != null) {
      channel.add(unit);
      if (!congested && !flush()) {
        onCongested.run();
      }
    }
  }

  /** Returns whether nothing is left waiting for room on the bus. */
  boolean flush() {
    congested = channel != null && !channel.flush();
    return !congested;
  }

  boolean isCongested() {
    return congested;
  }

  /** Says hello if that is due. */
  void poll(long nowNs, boolean expectsAnswer) {
    if (expectsAnswer && !busy) {
      busySinceNs = nowNs;
    }
    busy = expectsAnswer;
    long silentNs = nowNs - heardAtNs;
    boolean doubtful =
        channel == null
            || silentNs > IDLE_SILENCE_NS
            || (busy && Math.min(silentNs, nowNs - busySinceNs) > BUSY_SILENCE_NS);
    if (doubtful && nowNs - helloAtNs >= 0) {
      helloAtNs = nowNs + HELLO_INTERVAL_NS;
      new Greeting(link, attempt, store, 0, 0, maxMessageSize, clientId)
          .offer(publisher, Protocol.HELLO_TOPIC);
    }
    if (saidAway != isAway() && store != 0) {
      saidAway = !saidAway;
      LOG.warn(
          saidAway
              ? "The store is out of reach: sends to it wait until it is back."
              : "The store is back.");
    }
  }

  /**
   * Returns whether a welcome has given a new channel.
   *
   * @throws BusException if another store has taken the place of ours
   */
  boolean onWelcome(Greeting welcome) throws BusException {
    if (store != 0 && welcome.store() != store) {
      if (isAway()) {
        throw new BusException(
            BusException.Reason.UNAVAILABLE,
            "The store on node "
                + LogText.printable(welcome.name())
                + " has another folder than the one that this connection used, and lacks its messages:"
                + " start it on the old folder, or connect again to accept the new one.");
      }
      return false;
    }
    if (welcome.attempt() != attempt
        || welcome.token() == 0
        || (channel != null && channel.token == welcome.token())) {
      return false;
    }
    store = welcome.store();
    congested = false;
    channel =
        new Channel(
            publisher,
            Protocol.storeTopic(welcome.run()),
            welcome.token(),
            Math.min(maxMessageSize, welcome.maxMessageSize()),
            MAX_UNIT_BYTES);
    onHeard(System.nanoTime());
    return true;
  }
}
