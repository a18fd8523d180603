package io.fjm2.bus;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.LogText;
import io.fjm2.api.LossEvent;
import io.fjm2.api.LossListener;
import io.fjm2.api.Options;
import io.fjm2.bus.core.Audience;
import io.fjm2.bus.core.Claims;
import io.fjm2.bus.core.Outflow;
import io.fjm2.bus.inbox.Inbox;
import io.fjm2.bus.inbox.Router;
import io.fjm2.bus.inbox.Subscription;
import io.fjm2.bus.inbox.SubscriptionSettings;
import io.fjm2.bus.message.Filter;
import io.fjm2.bus.message.Origin;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One user's hold on the node that this JVM shares for a domain. Safe for any thread. */
public final class Bus {
  private final Fjm2Url url;
  private final Duration sendTimeout;
  private final int maxMessageSize;
  private final LossListener losses = this::onLoss;
  private final Set<Claims.Held> claims = ConcurrentHashMap.newKeySet();

  /** Everyone that this user has sent to, and that its close must wait for. */
  private final Set<Audience> audiences = ConcurrentHashMap.newKeySet();

  private final AtomicBoolean closed = new AtomicBoolean();
  private final Node node;
  private volatile int pruneAudiencesAt = 16;
  private volatile @Nullable LossListener lossListener;
  private volatile @Nullable Consumer<BusException> faultListener;

  private Bus(Fjm2Url url) throws BusException {
    this.url = url;
    sendTimeout = url.get(Options.SEND_TIMEOUT);
    maxMessageSize = url.get(Options.MAX_MESSAGE_SIZE);
    node = Nodes.acquire(NodeKey.of(url), this);
  }

  /** Joins a domain, starting the node if this is its first user. */
  public static Bus open(Fjm2Url url) throws BusException {
    return new Bus(url);
  }

  /** Ends at once the nodes that linger with no user. */
  public static void closeIdleNodes() {
    Nodes.endIdle();
  }

  public Origin origin() {
    return node.settings.origin();
  }

  /** Returns the node's counters, which all its users share. */
  public Counters counters() {
    return node.counters;
  }

  /** Returns {@code nio}, {@code epoll} or {@code vm}. */
  public String transport() {
    return node.wiring.name();
  }

  /** Returns the first of 2^32 message ids that nobody else on this node has. */
  public long newIdRange() {
    return node.newIdRange();
  }

  /**
   * Sets who hears of the losses of this user's subscriptions; they are logged and counted anyway.
   */
  public void setLossListener(@Nullable LossListener listener) {
    lossListener = listener;
  }

  /** Counts, logs and reports a loss that this user has found for itself. */
  public void reportLoss(LossEvent event) {
    node.counters.countLoss(event);
    node.onLoss(event, Set.of(losses));
  }

  /** Sets who hears, once, that the node has failed. The listener may call {@link #close}. */
  public void setFaultListener(@Nullable Consumer<BusException> listener) {
    faultListener = listener;
  }

  /**
   * Returns a publisher whose sends from a listener of {@code ownInbox} never wait for that inbox.
   */
  public Publisher newPublisher(@Nullable Inbox ownInbox) {
    return new Publisher(
        this,
        node.core.newOutflow(ownInbox, this::remember),
        node.progress,
        sendTimeout,
        maxMessageSize);
  }

  /**
   * Returns a publisher that is ready to send, and whose messages {@link #close} does not wait for:
   * for {@link Router#LINK_PREFIX links}, which confirm from end to end.
   */
  public Publisher newLinkPublisher() throws BusException {
    Outflow outflow = node.core.newOutflow(null, audience -> {});
    await(outflow::isReady);
    return new Publisher(this, outflow, node.progress, sendTimeout, maxMessageSize);
  }

  /**
   * Subscribes, and returns once every later message of every reachable publisher will arrive.
   *
   * @param consumerName what a publisher that it holds back is told
   * @throws IllegalArgumentException if the pattern is bad
   */
  public Subscription subscribe(
      String pattern, Inbox inbox, @Nullable Filter filter, String consumerName)
      throws BusException {
    Subscription subscription = beginSubscribing(pattern, inbox, filter, consumerName);
    try {
      await(() -> isInForce(pattern));
      return subscription;
    } catch (BusException e) {
      subscription.close();
      throw e;
    }
  }

  /** Subscribes without waiting until the subscription {@link #isInForce}. */
  public Subscription beginSubscribing(
      String pattern, Inbox inbox, @Nullable Filter filter, String consumerName)
      throws BusException {
    checkUsable();
    if (url.get(Options.IDLE) == Options.Idle.SPIN && !pattern.startsWith(Router.LINK_PREFIX)) {
      inbox.spin();
    }
    try {
      return node.core.subscribe(
          inbox,
          new SubscriptionSettings(
              pattern,
              filter,
              LogText.printable(consumerName),
              url.get(Options.MAX_BACKLOG),
              url.get(Options.SLOW_CONSUMER) == Options.SlowConsumer.DROP
                  && !pattern.startsWith(Router.LINK_PREFIX),
              losses));
    } catch (IllegalStateException e) {
      throw new BusException(BusException.Reason.LIMIT, e.getMessage(), e);
    }
  }

  /** Says whether every reachable publisher knows that this node subscribes to a pattern. */
  public boolean isInForce(String pattern) {
    return node.core.isInForce(pattern);
  }

  /** Returns a number that changes whenever the set of topics that have subscribers may have. */
  public long routesVersion() {
    return node.core.routesVersion();
  }

  /** Returns the size of the largest message that the node accepts. */
  public int maxMessageSize() {
    return Math.min(maxMessageSize, node.settings.maxMessageSize());
  }

  /** Returns true as soon as some node, this one included, is known to want a topic. */
  public boolean awaitSubscriber(String topic, Duration timeout) throws BusException {
    await(() -> node.core.hasSubscriber(topic) || node.core.knowsInterests());
    return await(() -> node.core.hasSubscriber(topic), timeout.toNanos());
  }

  /**
   * Takes a name that no reachable node holds, until {@link #close}.
   *
   * @param onLost runs if an earlier claimant turns up later, as when a partition heals
   * @throws IllegalArgumentException if the name is too long
   */
  public void claim(String name, Runnable onLost) throws BusException {
    await(node.core::knowsInterests);
    Claims.Held held;
    try {
      held = node.core.claim(name, () -> node.events.post(onLost));
    } catch (IllegalStateException e) {
      throw new BusException(BusException.Reason.TAKEN, e.getMessage(), e);
    }
    claims.add(held);
    try {
      await(() -> node.core.isSettled(held.version()));
    } catch (BusException e) {
      release(held);
      throw e;
    }
  }

  /** Frees a name, and waits briefly until the other nodes know. */
  private void release(Claims.Held claim) {
    if (claims.remove(claim) && node.core.release(claim)) {
      node.awaitQuietly(
          () -> node.fault() != null || node.core.isSettled(claim.version()), Node.DRAIN_LIMIT_NS);
    }
  }

  /**
   * Ends this user's subscriptions, claims and blocked sends, and waits until what it sent has
   * arrived: for as long as {@code sendTimeout}, and at least until a silent node is evicted.
   *
   * @throws BusException if some node did not confirm; it is closed all the same
   */
  public void close() throws BusException {
    if (closed.getAndSet(true)) {
      return;
    }
    try {
      node.progress.fire();
      node.core.subscriptionsOf(losses).forEach(Subscription::close);
      claims.forEach(this::release);
      awaitConfirmations();
    } finally {
      Nodes.release(node, this);
    }
  }

  boolean isUsable() {
    return !closed.get() && node.fault() == null;
  }

  void checkUsable() throws BusException {
    if (!isUsable()) {
      BusException fault = node.fault();
      throw fault == null
          ? new BusException(BusException.Reason.CLOSED, "The connection is closed.")
          : new BusException(fault.reason(), fault.getMessage(), fault);
    }
  }

  /** Waits for a condition that the state machine's own timers bound. */
  void await(BooleanSupplier condition) throws BusException {
    await(condition, Long.MAX_VALUE);
  }

  void onFault(BusException fault) {
    Consumer<BusException> listener = faultListener;
    if (listener != null) {
      listener.accept(fault);
    }
  }

  private boolean await(BooleanSupplier condition, long timeoutNs) throws BusException {
    try {
      boolean held =
          condition.getAsBoolean()
              || node.progress.await(() -> !isUsable() || condition.getAsBoolean(), timeoutNs);
      checkUsable();
      return held;
    } catch (InterruptedException e) {
      throw BusException.interrupted(e);
    }
  }

  private void awaitConfirmations() throws BusException {
    List<Audience> awaited =
        audiences.stream().filter(audience -> !audience.drain().isDone()).toList();
    if (awaited.isEmpty()) {
      return;
    }
    // Evictions before the close have been logged, and are no news of it.
    Map<Audience, List<String>> evicted =
        awaited.stream()
            .collect(toMap(audience -> audience, audience -> audience.unconfirmed(false)));
    CompletableFuture<?> all =
        Audience.allOf(awaited.stream().map(Audience::drain), node.progress::fire);
    node.awaitQuietly(all::isDone, Math.max(Node.DRAIN_LIMIT_NS, sendTimeout.toNanos()));
    List<String> unconfirmed =
        awaited.stream()
            .flatMap(audience ->
                audience.unconfirmed(!all.isDone()).stream()
                    .filter(name -> !requireNonNull(evicted.get(audience)).contains(name)))
            .distinct()
            .toList();
    if (!unconfirmed.isEmpty()) {
      String text =
          "Closed, but the last messages were not confirmed by "
              + String.join(", ", unconfirmed)
              + ": check that the node is running and reachable.";
      node.counters.increment(Counter.UNCONFIRMED_CLOSES);
      node.warn("unconfirmed", text);
      throw new BusException(BusException.Reason.UNCONFIRMED, text);
    }
  }

  private void remember(Audience audience) {
    if (audiences.add(audience) && audiences.size() >= pruneAudiencesAt) {
      audiences.removeIf(Audience::isFinished);
      pruneAudiencesAt = 16 + 2 * audiences.size();
    }
  }

  private void onLoss(LossEvent event) {
    LossListener listener = lossListener;
    if (listener != null) {
      listener.onLoss(event);
    }
  }
}
