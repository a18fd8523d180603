package io.fjm2.store.client;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fjm2.api.Counter;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.bus.Bus;
import io.fjm2.bus.BusException;
import io.fjm2.bus.Publisher;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.jms.Waits;
import io.fjm2.jms.codec.ByteReader;
import io.fjm2.jms.codec.ByteWriter;
import io.fjm2.jms.selector.Selector;
import io.fjm2.store.wire.Protocol;
import io.fjm2.store.wire.QueueStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * A connection's way to the store. It outlives the store's restarts: it sends again what was not
 * confirmed, and opens its consumers again. Safe for any thread; its lock guards its feeds too.
 */
public final class Link {
  /** What rests on a request that nobody waits for. */
  public enum Stake {
    /** A failure is only logged. */
    NONE,
    /** It is a NON_PERSISTENT message of a topic, whose loss is counted. */
    COPY,
    /** It is a send that has returned, so the next send or the close reports a failure. */
    PROMISED
  }

  private static final long COPY_PATIENCE_NS = SECONDS.toNanos(10);
  private static final long AWAKE_NS = MICROSECONDS.toNanos(400);

  /** However short sendTimeout is, a store that is running gets the time to sync. */
  private static final long MIN_PATIENCE_NS = MILLISECONDS.toNanos(500);

  final Bus bus;
  final int prefetchBytes;
  final Map<Long, Feed> feeds = new LinkedHashMap<>();
  final Tether tether;
  final Unconfirmed unconfirmed;
  final OpenCalls calls;

  /** How far the store's clock is ahead of ours. Delay on the way makes it seem less. */
  long storeClockLeadMs;

  private final long patienceNs;
  private final Consumer<BusException> onFault;
  private final Inbox inbox = new Inbox();
  private long lastFeedId;
  private volatile boolean quick;
  private volatile boolean closed;

  private Link(Bus bus, Fjm2Url url, String clientId, Consumer<BusException> onFault)
      throws BusException {
    this.bus = bus;
    this.onFault = onFault;
    patienceNs = Math.max(MIN_PATIENCE_NS, url.get(Options.SEND_TIMEOUT).toNanos());
    prefetchBytes = url.get(Options.MAX_BACKLOG) / 2;
    tether = new Tether(bus.newLinkPublisher(), bus.maxMessageSize(), clientId, inbox::wakeUp);
    calls = new OpenCalls(tether);
    unconfirmed = new Unconfirmed(bus);
  }

  /** Begins to look for the store. {@code onFault} must only hand off. */
  public static Link open(Bus bus, Fjm2Url url, String clientId, Consumer<BusException> onFault)
      throws BusException {
    Link link = new Link(bus, url, clientId, onFault);
    new LinkThread(link, link.inbox).start();
    return link;
  }

  /** Returns a subscription that gets nothing, to ring a consumer through its session's inbox. */
  public Subscription newBell(Inbox session) throws BusException {
    return bus.beginSubscribing(Protocol.clientTopic(tether.link), session, Selector.NOTHING, "");
  }

  /** Returns when a call that starts now must give up. */
  public long deadlineNs() {
    return System.nanoTime() + patienceNs;
  }

  /** Waits until the store is in touch and can be sent more. If it throws, nothing was sent. */
  public synchronized void awaitRoom(long deadlineNs) throws BusException {
    unconfirmed.report();
    require(() -> tether.isInTouch() && unconfirmed.hasRoom(), deadlineNs);
  }

  /** Sends a request, and returns its outcome, which is in doubt after the deadline. */
  public synchronized CompletableFuture<Void> submit(Request request, long deadlineNs) {
    CompletableFuture<Void> outcome = new CompletableFuture<>();
    long earliestNs = System.nanoTime() + MIN_PATIENCE_NS;
    long dueNs = deadlineNs - earliestNs < 0 ? earliestNs : deadlineNs;
    tether.send(unconfirmed.add(request, Stake.NONE, outcome, dueNs));
    if (closed) {
      unconfirmed.giveUp(0, true);
    }
    return outcome;
  }

  /** Waits for an outcome, and stays awake for as long as a fast disk makes that pay. */
  public void await(CompletableFuture<Void> outcome) throws BusException {
    long startNs = System.nanoTime();
    Publisher.await(outcome, quick ? AWAKE_NS : 0);
    quick = System.nanoTime() - startNs < AWAKE_NS;
  }

  /** Sends a request that nobody waits for. */
  public synchronized void post(Request request, Stake stake) {
    tether.send(unconfirmed.add(request, stake, null, 0));
  }

  /** Sends a request, and waits for its outcome. */
  public void execute(Request request) throws BusException {
    long deadlineNs = deadlineNs();
    synchronized (this) {
      flushAcknowledgements();
      require(tether::isInTouch, deadlineNs);
    }
    await(submit(request, deadlineNs));
  }

  /**
   * Waits for room for a NON_PERSISTENT message of a topic. A store that is away must not stop the
   * topic, so then it returns false and counts the message as lost to the store.
   */
  public synchronized boolean awaitRoomUnlessAway() throws BusException {
    if (!unconfirmed.hasRoom()) {
      require(() -> unconfirmed.hasRoom() || tether.isAway(), deadlineNs());
    }
    if (!unconfirmed.hasRoom()) {
      unconfirmed.onLost(1, "The store is out of reach.");
    }
    return unconfirmed.hasRoom();
  }

  /** Returns every queue and subscription. */
  public List<QueueStatus> list() throws BusException {
    ByteReader in = ask(Protocol.LIST, out -> {}, "a listing");
    List<QueueStatus> all = new ArrayList<>();
    while (in.remaining() > 0) {
      all.add(QueueStatus.read(in));
    }
    return all;
  }

  /** Waits, unless the store is away, until it has acted on all that was sent. */
  public synchronized void sync() {
    flushAcknowledgements();
    ping(0, patienceNs);
  }

  /**
   * Waits for what is unconfirmed, and ends the link.
   *
   * @throws BusException if a send that has returned was refused or is still in doubt
   */
  public synchronized void close() throws BusException {
    flushAcknowledgements();
    long deadlineNs = deadlineNs();
    long copiesDueNs = System.nanoTime() + Math.min(patienceNs, COPY_PATIENCE_NS);
    awaitQuietly(() -> unconfirmed.count(Stake.PROMISED) == 0, deadlineNs);
    awaitQuietly(() -> unconfirmed.count(Stake.COPY) == 0, copiesDueNs);
    awaitQuietly(() -> unconfirmed.isEmpty() || tether.isInTouch() || tether.isAway(), deadlineNs);
    ping(0, deadlineNs - System.nanoTime());
    tether.send(new byte[] {Protocol.BYE});
    end();
    unconfirmed.onLost(unconfirmed.count(Stake.COPY), "The store was out of reach at the close.");
    unconfirmed.reportLosses();
    unconfirmed.report();
    if (unconfirmed.count(Stake.PROMISED) > 0) {
      bus.counters().increment(Counter.UNCONFIRMED_CLOSES);
      throw new BusException(
          BusException.Reason.UNCONFIRMED,
          "Closed, but the store has not confirmed the last "
              + unconfirmed.count(Stake.PROMISED)
              + " sends: check that it is running and reachable.");
    }
  }

  long newFeedId() {
    return ++lastFeedId;
  }

  boolean isClosed() {
    return closed;
  }

  /** Asks a question, again if the channel breaks, and waits for the answer. */
  synchronized ByteReader ask(int type, Consumer<ByteWriter> body, String subject)
      throws BusException {
    long deadlineNs = deadlineNs();
    flushAcknowledgements();
    while (true) {
      require(tether::isInTouch, deadlineNs);
      OpenCalls.Reply reply = calls.ask(type, body);
      require(() -> reply.done, deadlineNs);
      if (reply.refusal != null) {
        throw reply.refusal.toException(subject);
      }
      if (reply.result != null) {
        return reply.result;
      }
    }
  }

  /** Waits for a round trip, after which a consumer has been sent what there was for it. */
  void ping(long consumer, long timeoutNs) {
    if (tether.isInTouch()) {
      OpenCalls.Reply reply = calls.ask(Protocol.PING, out -> out.writeNumber(consumer));
      awaitQuietly(() -> reply.done || !tether.isInTouch(), System.nanoTime() + timeoutNs);
    }
  }

  void require(BooleanSupplier condition, long deadlineNs) throws BusException {
    try {
      if (waitUntil(condition, deadlineNs) && !closed) {
        return;
      }
    } catch (InterruptedException e) {
      throw BusException.interrupted(e);
    }
    if (closed) {
      throw new BusException(BusException.Reason.CLOSED, "The connection is closed.");
    }
    long ms = NANOSECONDS.toMillis(patienceNs);
    throw tether.isInTouch()
        ? new BusException(
            BusException.Reason.TIMEOUT,
            "The store has not caught up after "
                + ms
                + " ms: check its disk, or raise sendTimeout.")
        : new BusException(
            BusException.Reason.UNAVAILABLE,
            "No store has answered in "
                + ms
                + " ms: run `fjm2.jar store DIR` in this domain, or give one node the option storeDir.");
  }

  /** Ends the link for a reason that its connection must hear. */
  void fail(BusException cause) {
    end();
    onFault.accept(cause);
  }

  private void end() {
    closed = true;
    tether.cut();
    unconfirmed.giveUp(0, true);
    inbox.wakeUp();
    notifyAll();
  }

  private boolean waitUntil(BooleanSupplier condition, long deadlineNs)
      throws InterruptedException {
    while (!condition.getAsBoolean()) {
      long leftNs = deadlineNs - System.nanoTime();
      if (leftNs <= 0 || closed) {
        return false;
      }
      // Some conditions come true by time alone.
      NANOSECONDS.timedWait(this, Math.min(leftNs, Protocol.BEAT_NS));
    }
    return true;
  }

  /** For a close, which frameworks often call on a thread that they have just interrupted. */
  private void awaitQuietly(BooleanSupplier condition, long deadlineNs) {
    Waits.uninterruptibly(() -> waitUntil(condition, deadlineNs));
  }

  void flushAcknowledgements() {
    feeds.values().forEach(Feed::flushAcknowledgements);
  }
}
