package io.fjm2.norm;

import io.fjm2.api.Counter;
import io.fjm2.api.Counters;
import io.fjm2.api.Fjm2Url;
import io.fjm2.api.Options;
import io.fjm2.norm.drive.BatchSink;
import io.fjm2.norm.drive.Clock;
import io.fjm2.norm.drive.Signal;
import io.fjm2.norm.drive.Threads;
import io.fjm2.norm.drive.ThrottledLog;
import io.fjm2.norm.drive.Ticker;
import io.fjm2.norm.drive.Transmitter;
import io.fjm2.norm.net.TransportSettings;
import io.fjm2.norm.net.UdpTransport;
import io.fjm2.norm.receiver.ReceiverSettings;
import io.fjm2.norm.sender.SenderSettings;
import io.fjm2.norm.wire.Datagrams;
import io.fjm2.norm.wire.FecScheme;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node of a NORM session. It receives from every sender, and sends either one stream or data
 * objects. Receivers that answer the sender's probes are awaited, until they stall for 10 s. Safe
 * for any thread.
 */
public final class NormSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NormSession.class);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(12);
  private static final int END_REPEATS = 3;

  /** Collects a session's settings. */
  public static final class Builder {
    private final InetSocketAddress destination;
    private final int localPort;
    private Fjm2Url options = Fjm2Url.parse(Fjm2Url.DEFAULT);
    private FecScheme scheme = FecScheme.SMALL_BLOCK;
    private int nodeId = new SecureRandom().nextInt(1, Integer.MAX_VALUE);

    private Builder(InetSocketAddress destination, int localPort) {
      if (destination.isUnresolved()) {
        throw new IllegalArgumentException("Cannot resolve " + destination + ": check the name.");
      }
      this.destination = destination;
      this.localPort = localPort;
    }

    /** Takes a URL's query, such as {@code interface=eth1&maxRate=50mbit&fec=2}. */
    public Builder options(String query) {
      options = Fjm2Url.parse(Fjm2Url.DEFAULT + "?" + query);
      return this;
    }

    /** Sets the FEC encoding to send with; all are received. */
    public Builder fecScheme(FecScheme scheme) {
      this.scheme = scheme;
      return this;
    }

    /** Sets this node's id, which must be unique in the session; random by default. */
    public Builder nodeId(int nodeId) {
      if (nodeId == 0 || nodeId == -1) {
        throw new IllegalArgumentException(
            "NORM reserves the node ids 0 and 0xffffffff: choose another.");
      }
      this.nodeId = nodeId;
      return this;
    }

    /** Opens the sockets; the exception names the cause and the remedy. */
    public NormSession open() throws IOException {
      return Threads.callApart("norm-start", () -> new NormSession(this));
    }
  }

  private final Counters counters = new Counters();
  private final Signal changed = new Signal();
  private final UdpTransport transport;
  private final SenderSettings settings;
  private final Endpoint endpoint;
  private final Transmitter transmitter;
  private final Ticker ticker;
  private final Duration sendTimeout;
  private final int maxSize;
  private final boolean unicast;
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile @Nullable IOException ended;

  private NormSession(Builder builder) throws IOException {
    Fjm2Url url = builder.options;
    TransportSettings sockets = TransportSettings.of(url, builder.destination, builder.localPort);
    Thread.UncaughtExceptionHandler onCrash =
        (thread, cause) -> ended = new IOException("The session failed: " + cause, cause);
    transport =
        new UdpTransport(
            sockets,
            Threads.named("norm-network", Thread.MAX_PRIORITY, onCrash),
            counters,
            new ThrottledLog(LOG));
    unicast = !builder.destination.getAddress().isMulticastAddress();
    sendTimeout = url.get(Options.SEND_TIMEOUT);
    maxSize = url.get(Options.MAX_MESSAGE_SIZE);
    SecureRandom entropy = new SecureRandom();
    Clock clock = new Clock();
    settings =
        new SenderSettings(
            builder.nodeId,
            entropy.nextInt(1 << 16),
            builder.scheme,
            transport.datagramSize(),
            url.get(Options.FEC),
            url.get(Options.REPAIR_SHARE),
            true,
            sockets.isLocal(),
            0);
    endpoint =
        new Endpoint(
            settings,
            new ReceiverSettings(builder.nodeId, transport.socketBufferBytes(), maxSize, true),
            url.get(Options.MAX_RATE),
            new Endpoint.Ports(
                clock::nanoTime, transport.control(), this::wakeSender, changed::fire),
            new SplittableRandom(entropy.nextLong()),
            counters);
    transmitter =
        new Transmitter(
            endpoint.source,
            transport.controlBatches(),
            clock,
            Threads.named("norm-sender", Thread.NORM_PRIORITY, onCrash));
    ticker = transport.start(endpoint, clock);
  }

  /** Begins a session on a multicast group. */
  public static Builder multicast(InetSocketAddress group) {
    if (!group.isUnresolved() && !group.getAddress().isMulticastAddress()) {
      throw new IllegalArgumentException(
          group + " is not a multicast group: use unicast for one peer.");
    }
    return new Builder(group, 0);
  }

  /** Begins a session that listens on a port and sends to one peer. */
  public static Builder unicast(int localPort, InetSocketAddress peer) {
    if (!peer.isUnresolved() && peer.getAddress().isAnyLocalAddress()) {
      throw new IllegalArgumentException(peer + " is the wildcard address: give the peer's own.");
    }
    return new Builder(peer, localPort);
  }

  /**
   * Appends a message to this node's stream. Receivers get bytes, so the message carries its own
   * framing; one that joins late starts at a message.
   *
   * @throws IOException if there was no room within {@code sendTimeout}; nothing was queued
   */
  public void write(byte[] message) throws IOException, InterruptedException {
    queue(message, () -> endpoint.tryWrite(message));
  }

  /**
   * Sends a data object, with an optional NORM_INFO that must fit in one segment.
   *
   * @throws IOException if there was no room within {@code sendTimeout}; nothing was queued
   */
  public void send(byte[] data, byte @Nullable [] info) throws IOException, InterruptedException {
    if (info != null && info.length > settings.segmentSize()) {
      throw new IllegalArgumentException(
          "NORM_INFO holds at most "
              + settings.segmentSize()
              + " bytes: move the rest into the data.");
    }
    byte[] infoCopy = info == null ? null : info.clone();
    queue(data, () -> endpoint.trySend(data, infoCopy));
  }

  /** Waits until every known receiver holds everything; returns whether that happened in time. */
  public boolean awaitConfirmed(Duration timeout) throws InterruptedException {
    boolean confirmed = isConfirmed();
    transmitter.wake();
    return confirmed || changed.await(this::isConfirmed, timeout.toNanos());
  }

  /** A unicast session knows that it has a receiver before that has answered. */
  private boolean isConfirmed() {
    boolean awaitsPeer = unicast && endpoint.hasWritten() && endpoint.receiverCount() == 0;
    return endpoint.isConfirmed() && !awaitsPeer;
  }

  /**
   * Returns the next event, or null after the timeout. While 16 MiB of events wait, nothing more is
   * accepted or confirmed.
   *
   * @throws IOException once the session has ended and every event has been taken
   */
  public @Nullable NormEvent receive(Duration timeout) throws IOException, InterruptedException {
    if (endpoint.isBacklogged()) {
      ticker.wake();
    }
    NormEvent event = endpoint.nextEvent();
    if (event == null) {
      changed.await(() -> ended != null || endpoint.hasEvent(), timeout.toNanos());
      event = endpoint.nextEvent();
    }
    if (event == null) {
      checkOpen();
    }
    return event;
  }

  /** Returns the address that this node sends from, and takes unicast at. */
  public InetSocketAddress localAddress() {
    return transport.localAddress();
  }

  /** Returns how many receivers the sender now awaits. */
  public int receiverCount() {
    return endpoint.receiverCount();
  }

  public Counters counters() {
    return counters;
  }

  /**
   * Ends the stream, waits up to 12 s for confirmation, and closes the sockets.
   *
   * @throws IOException if a receiver did not confirm everything; it is closed all the same
   */
  @Override
  public void close() throws IOException {
    if (closing.getAndSet(true)) {
      return;
    }
    boolean confirmed = Threads.callApart("norm-stop", this::stop);
    if (!confirmed) {
      throw new IOException(
          "Closed, but a receiver did not confirm everything: check that it is running and reachable.");
    }
  }

  private boolean stop() throws InterruptedException {
    long evictions = counters.get(Counter.EVICTIONS);
    endpoint.endStream();
    boolean confirmed = awaitConfirmed(CLOSE_WAIT) && counters.get(Counter.EVICTIONS) == evictions;
    ended = new IOException("The session is closed.");
    changed.fire();
    transmitter.stop();
    Datagrams end = new Datagrams(ByteBuffer.allocateDirect(settings.datagramSize()));
    BatchSink out = transport.controlBatches();
    for (int i = 0; i < END_REPEATS; i++) {
      endpoint.putEnd(end);
      out.send(end);
    }
    transport.close();
    return confirmed;
  }

  private void queue(byte[] content, BooleanSupplier attempt)
      throws IOException, InterruptedException {
    if (content.length == 0 || content.length > maxSize) {
      throw new IllegalArgumentException(
          "Cannot send "
              + content.length
              + " bytes: the size must be from 1 to maxMessageSize, "
              + maxSize
              + ".");
    }
    checkOpen();
    boolean queued =
        attempt.getAsBoolean()
            || changed.await(() -> closing.get() || attempt.getAsBoolean(), sendTimeout.toNanos());
    checkOpen();
    if (!queued) {
      throw new IOException(
          "Nothing was sent after "
              + sendTimeout.toMillis()
              + " ms of waiting for room: speed up the receivers, or raise sendTimeout.");
    }
    transmitter.drive();
  }

  private void checkOpen() throws IOException {
    IOException cause = ended;
    if (cause != null || closing.get()) {
      throw new IOException(cause == null ? "The session is closed." : cause.getMessage(), cause);
    }
  }

  private void wakeSender() {
    transmitter.wake();
  }
}
