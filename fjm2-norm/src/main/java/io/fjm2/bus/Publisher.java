package io.fjm2.bus;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fjm2.api.LogText;
import io.fjm2.bus.core.Outflow;
import io.fjm2.bus.message.Outgoing;
import io.fjm2.norm.drive.Signal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages, for one thread at a time. Every send waits up to {@code sendTimeout} for room and
 * then fails, having queued nothing. Subscribers of the same node have the message on return.
 *
 * <p>A confirmation completes when every subscribing node holds the message or has been evicted. It
 * may be shared with other sends, so never complete or cancel it; and it completes on the network
 * thread, so its callbacks must only hand off.
 */
public final class Publisher {
  /** What each message of a commit counts towards the size limit, beside its bytes. */
  public static final int COMMIT_OVERHEAD_BYTES = Outflow.COMMIT_OVERHEAD_BYTES;

  private static final long AWAKE_NS = MICROSECONDS.toNanos(80);
  private static final CompletableFuture<Void> ABORTED = new CompletableFuture<>();

  private final Bus bus;
  private final Outflow outflow;
  private final Signal progress;
  private final Duration sendTimeout;
  private final int maxMessageSize;

  Publisher(Bus bus, Outflow outflow, Signal progress, Duration sendTimeout, int maxMessageSize) {
    this.bus = bus;
    this.outflow = outflow;
    this.progress = progress;
    this.sendTimeout = sendTimeout;
    this.maxMessageSize = maxMessageSize;
  }

  /** Waits for a confirmation, which eviction bounds. */
  public static void await(CompletableFuture<Void> confirmation) throws BusException {
    // On a LAN the answer comes sooner than this thread could sleep and be woken.
    await(confirmation, AWAKE_NS);
  }

  /** Waits for a confirmation, and stays awake for a given time before it sleeps. */
  @SuppressWarnings("ThreadPriorityCheck") // the network thread may need this very core
  public static void await(CompletableFuture<Void> confirmation, long awakeNs) throws BusException {
    long startNs = System.nanoTime();
    while (!confirmation.isDone() && System.nanoTime() - startNs < awakeNs) {
      Thread.yield();
    }
    try {
      confirmation.get();
    } catch (InterruptedException e) {
      throw BusException.interrupted(e);
    } catch (ExecutionException e) {
      BusException cause = (BusException) requireNonNull(e.getCause());
      throw new BusException(cause.reason(), cause.getMessage(), cause);
    }
  }

  /**
   * Returns when the message is queued.
   *
   * @throws IllegalArgumentException if the topic's name is bad
   */
  @SuppressWarnings("FutureReturnValueIgnored") // complete already
  public void send(String topic, Outgoing message) throws BusException {
    send(topic, message, false);
  }

  /** Queues a message if there is room now, and says whether there was. */
  public boolean offer(String topic, Outgoing message) {
    return bus.isUsable() && outflow.trySend(topic, message, false) != null;
  }

  /** Queues a message and returns its confirmation. */
  public CompletableFuture<Void> sendConfirmed(String topic, Outgoing message) throws BusException {
    return send(topic, message, true);
  }

  /** Queues messages that each node gets all or none of, and returns their confirmation. */
  public CompletableFuture<Void> commit(List<String> topics, List<Outgoing> messages)
      throws BusException {
    if (messages.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    checkSize(
        "transaction",
        messages.stream()
            .mapToLong(message -> message.size() + Outflow.COMMIT_OVERHEAD_BYTES)
            .sum());
    return waitToSend(topics.get(0), () -> outflow.tryCommit(topics, messages));
  }

  private CompletableFuture<Void> send(String topic, Outgoing message, boolean confirm)
      throws BusException {
    checkSize("message", message.size());
    bus.checkUsable();
    try {
      CompletableFuture<Void> sent = outflow.trySend(topic, message, confirm);
      if (sent != null) {
        return sent;
      }
    } catch (IllegalStateException e) {
      throw new BusException(BusException.Reason.LIMIT, e.getMessage(), e);
    }
    return waitToSend(topic, () -> outflow.trySend(topic, message, confirm));
  }

  private CompletableFuture<Void> waitToSend(
      String topic, Supplier<@Nullable CompletableFuture<Void>> attempt) throws BusException {
    // The roll call is bounded by itself, and no consumer's fault.
    bus.await(outflow::isReady);
    CompletableFuture<Void> sent;
    try {
      sent = progress.retry(() -> bus.isUsable() ? attempt.get() : ABORTED, sendTimeout.toNanos());
    } catch (InterruptedException e) {
      throw BusException.interrupted(e);
    } catch (IllegalStateException e) {
      throw new BusException(BusException.Reason.LIMIT, e.getMessage(), e);
    }
    if (sent == null) {
      throw new BusException(
          BusException.Reason.TIMEOUT,
          "Nothing was sent to "
              + LogText.printable(topic)
              + " after "
              + sendTimeout.toMillis()
              + " ms of waiting for "
              + outflow.obstacle()
              + ". Speed it up, set a time to live, raise sendTimeout, or give slow consumers slowConsumer=drop.");
    }
    if (sent == ABORTED) {
      bus.checkUsable();
    }
    return sent;
  }

  /** Refuses a message or transaction that is over {@code maxMessageSize}. */
  public void checkSize(String what, long size) throws BusException {
    if (size > maxMessageSize) {
      throw new BusException(
          BusException.Reason.TOO_LARGE,
          "The "
              + what
              + " has "
              + size
              + " bytes, over the limit of "
              + maxMessageSize
              + ": split it, or raise maxMessageSize on every node.");
    }
  }
}
